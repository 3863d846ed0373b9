package dev.sluice.examples.harness;

import dev.sluice.redis.RedisStoreProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.catalina.LifecycleState;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.valves.RemoteIpValve;
import org.apache.tomcat.util.scan.StandardJarScanner;
import org.eclipse.jetty.ee.webapp.WebAppClassLoader;
import org.eclipse.jetty.ee11.webapp.WebAppContext;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** The servlet containers. As platforms, they run the filter. */
public enum Container implements Platform {
  JETTY {
    @Override
    public Running deploy(Path war, Option... options) throws Exception {
      WebAppContext webApp = new WebAppContext(war.toString(), CONTEXT_PATH);
      webApp.setClassLoader(new WebAppClassLoader(new ContainerLoader(), webApp));
      webApp.setThrowUnavailableOnStartupException(true);
      webApp.setAttribute(
          "org.eclipse.jetty.containerInitializerExclusionPattern",
          FOREIGN_INITIALIZERS
              + (Option.WEB_SOCKETS.isIn(options) ? "" : "|" + JETTYS_WEB_SOCKETS));
      Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      if (Option.FORWARDED_HEADERS.isIn(options)) {
        server
            .getConnectors()[0]
            .getConnectionFactory(HttpConnectionFactory.class)
            .getHttpConfiguration()
            .addCustomizer(new ForwardedRequestCustomizer());
      }
      if (Option.WEB_SOCKETS.isIn(options)) {
        ((ServerConnector) server.getConnectors()[0])
            .addConnectionFactory(new HTTP2CServerConnectionFactory(new HttpConfiguration()));
      }
      server.setHandler(webApp);
      try {
        server.start();
      } catch (Exception e) {
        server.stop();
        throw e;
      }
      return new Running(
          server.getURI().getPort(), CONTEXT_PATH, new Hosting(webApp::stop, server::stop));
    }

    @Override
    public War servingFiles(War war) {
      return war;
    }
  },

  TOMCAT {
    @Override
    public Running deploy(Path war, Option... options) throws Exception {
      Tomcat tomcat = startTomcat();
      if (Option.FORWARDED_HEADERS.isIn(options)) {
        tomcat.getHost().getPipeline().addValve(new RemoteIpValve());
      }
      if (Option.DRAINS_UPLOADS.isIn(options)) {
        tomcat.getConnector().setProperty("maxSwallowSize", "-1");
      }
      Running running = running(tomcat, CONTEXT_PATH);
      try {
        StandardContext context = addTo(tomcat, war);
        return new Running(
            running.port(),
            CONTEXT_PATH,
            new Hosting(() -> tomcat.getHost().removeChild(context), running));
      } catch (RuntimeException e) {
        running.close();
        throw e;
      }
    }

    @Override
    public War servingFiles(War war) {
      return war.servlet("org.apache.catalina.servlets.DefaultServlet", Map.of(), "/");
    }
  };

  /** What an administrator can switch on in a container. */
  public enum Option {
    /** Tomcat's RemoteIpValve, or Jetty's ForwardedRequestCustomizer. */
    FORWARDED_HEADERS,
    /** Tomcat reads the rest of a body that the application left, however long it is. */
    DRAINS_UPLOADS,
    /** Jetty's WebSocket module, over HTTP/2 too. */
    WEB_SOCKETS;

    boolean isIn(Option... options) {
      return List.of(options).contains(this);
    }
  }

  private record Hosting(AutoCloseable application, AutoCloseable server) implements AutoCloseable {
    @Override
    public void close() throws Exception {
      server.close();
    }
  }

  public static final String CONTEXT_PATH = "/app";

  // The tests' class path holds frameworks that a plain container does not.
  private static final String FOREIGN_INITIALIZERS = "org\\.(springframework|glassfish|jboss)\\..*";
  private static final String JETTYS_WEB_SOCKETS = "org\\.eclipse\\.jetty\\..*websocket.*";

  /** Starts a WAR, packed or not, or throws why it could not. */
  public abstract Running deploy(Path war, Option... options) throws Exception;

  /** Lets the container's own servlet serve a WAR's files. */
  public abstract War servingFiles(War war);

  /** Stops an application that a container deployed, and leaves the server running. */
  public static void undeploy(Running app) throws Exception {
    ((Hosting) app.server()).application().close();
  }

  /** Declares the filter once or, where a rule needs the user, on both sides of authentication. */
  @Override
  public Running deploy(Map<String, String> settings) throws Exception {
    War war =
        settings.getOrDefault("store", "").startsWith("redis")
            ? new War().library(RedisStoreProvider.class)
            : War.withoutClasses();
    war.filter("finish", "dev.sluice.examples.app.FinishFilter", Map.of());
    if (settings.toString().matches("(?s).*(user|role:|attribute:|config=classpath).*")) {
      war.sluice("early", with(settings, "stage", "before-auth"))
          .authentication()
          .sluice("late", with(settings, "stage", "after-auth"));
    } else {
      war.sluice("default", settings).authentication();
    }
    return deploy(war.servlets().unpacked());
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
    context.setContainerSciFilter(FOREIGN_INITIALIZERS + "|" + JETTYS_WEB_SOCKETS);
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
