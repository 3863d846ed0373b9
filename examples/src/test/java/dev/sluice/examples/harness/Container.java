package dev.sluice.examples.harness;

import dev.sluice.redis.RedisStoreProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.scan.StandardJarScanner;
import org.eclipse.jetty.ee.webapp.WebAppClassLoader;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.server.Server;

/** The servlet containers. As platforms, they run the filter. */
public enum Container implements Platform {
  JETTY {
    @Override
    public Running deploy(Path war) throws Exception {
      WebAppContext webApp = new WebAppContext(war.toString(), CONTEXT_PATH);
      webApp.setClassLoader(new WebAppClassLoader(new ContainerLoader(), webApp));
      webApp.setThrowUnavailableOnStartupException(true);
      webApp.setAttribute(
          "org.eclipse.jetty.containerInitializerExclusionPattern", FOREIGN_INITIALIZERS);
      Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.setHandler(webApp);
      try {
        server.start();
      } catch (Exception e) {
        server.stop();
        throw e;
      }
      return new Running(server.getURI().getPort(), CONTEXT_PATH, server::stop);
    }
  },

  TOMCAT {
    @Override
    public Running deploy(Path war) throws Exception {
      Tomcat tomcat = startTomcat();
      Running running = running(tomcat, CONTEXT_PATH);
      try {
        addTo(tomcat, war);
      } catch (RuntimeException e) {
        running.close();
        throw e;
      }
      return running;
    }
  };

  public static final String CONTEXT_PATH = "/app";

  // The tests' class path holds frameworks that a plain container does not.
  private static final String FOREIGN_INITIALIZERS = "org\\.(springframework|glassfish|jboss)\\..*";

  /** Starts a WAR, packed or not, or throws why it could not. */
  public abstract Running deploy(Path war) throws Exception;

  /** Declares the filter once or, where a rule needs the user, on both sides of authentication. */
  @Override
  public Running deploy(Map<String, String> settings) throws Exception {
    War war = new War().filter("finish", "dev.sluice.examples.app.FinishFilter", Map.of());
    if (settings.toString().matches("(?s).*(user|role:|attribute:|config=classpath).*")) {
      war.sluice("early", with(settings, "stage", "before-auth"))
          .authentication()
          .sluice("late", with(settings, "stage", "after-auth"));
    } else {
      war.sluice("default", settings).authentication();
    }
    if (settings.getOrDefault("store", "").startsWith("redis")) {
      war.library(RedisStoreProvider.class);
    }
    return deploy(war.servlets().packed());
  }

  private static Map<String, String> with(Map<String, String> settings, String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(settings);
    more.put(name, value);
    return more;
  }

  /** Starts a Tomcat with no application. */
  public static Tomcat startTomcat() throws Exception {
    Path base = Files.createTempDirectory(Path.of("target"), "tomcat").toAbsolutePath();
    Files.createDirectories(base.resolve("webapps"));
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(base.toString());
    tomcat.setAddDefaultWebXmlToWebapp(false);
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.start();
    return tomcat;
  }

  /** An application in a started Tomcat. Closing it stops the Tomcat. */
  public static Running running(Tomcat tomcat, String contextPath) {
    return new Running(
        tomcat.getConnector().getLocalPort(),
        contextPath,
        () -> {
          tomcat.stop();
          tomcat.destroy();
        });
  }

  /** Deploys a WAR. Tomcat only logs why one fails, so that is what is thrown. */
  public static StandardContext addTo(Tomcat tomcat, Path war) {
    StandardContext context = new StandardContext();
    context.setPath(CONTEXT_PATH);
    context.setDocBase(war.toAbsolutePath().toString());
    context.setParentClassLoader(new ContainerLoader());
    context.setContainerSciFilter(FOREIGN_INITIALIZERS);
    context.setFailCtxIfServletStartFails(true);
    context.addLifecycleListener(new org.apache.catalina.startup.ContextConfig());
    ((StandardJarScanner) context.getJarScanner()).setScanClassPath(false);
    try (Logs logs = new Logs("org.apache.catalina")) {
      tomcat.getHost().addChild(context);
      if (context.getState() != LifecycleState.STARTED) {
        tomcat.getHost().removeChild(context);
        throw new IllegalStateException(String.join("\n", logs.lines()));
      }
    }
    return context;
  }
}
