package dev.sluice.bench;

import dev.sluice.RateLimitConfig;
import dev.sluice.tomcat.RateLimitValve;
import jakarta.servlet.ServletContainerInitializer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;

/**
 * A server on loopback with a context for each variant. The variants share one JVM, and so one
 * compilation of the server's code: two JVMs differ by more than a filter costs.
 */
enum Container {
  TOMCAT("Tomcat"),
  JETTY("Jetty"),
  JERSEY("Jersey on Jetty");

  static final String HOST = "127.0.0.1";

  final String label;

  Container(String label) {
    this.label = label;
  }

  List<Variant> variants() {
    return switch (this) {
      case TOMCAT -> List.of(Variant.values());
      case JETTY -> Stream.of(Variant.values()).filter(it -> it != Variant.VALVE).toList();
      case JERSEY -> List.of(Variant.HEADERS, Variant.SLUICE, Variant.BUCKET4J);
    };
  }

  /** Starts the named container, prints its port, and serves until standard input closes. */
  public static void main(String[] args) {
    try {
      System.out.println(valueOf(args[0]).start(Path.of(args[1])));
      System.in.readAllBytes();
    } catch (Exception e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }

  private int start(Path scratch) throws Exception {
    return switch (this) {
      case TOMCAT -> tomcat(scratch);
      case JETTY -> jetty(ServletApp::new);
      case JERSEY -> jetty(JerseyApp::new);
    };
  }

  private int tomcat(Path scratch) throws LifecycleException {
    Tomcat tomcat = new Tomcat();
    tomcat.setSilent(true);
    tomcat.setBaseDir(scratch.toAbsolutePath().toString());
    tomcat.setPort(0);
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", HOST);
    // Otherwise a reconnection after every 100 requests is timed too.
    connector.setProperty("maxKeepAliveRequests", "-1");
    for (Variant variant : variants()) {
      Context context = tomcat.addContext(variant.path(), null);
      context.addServletContainerInitializer(new ServletApp(variant), null);
      if (variant == Variant.VALVE) {
        context
            .getPipeline()
            .addValve(
                new RateLimitValve(RateLimitConfig.builder().limit(Limiters.BUCKET_LIMIT).build()));
      }
    }
    tomcat.start();
    return connector.getLocalPort();
  }

  private int jetty(Function<Variant, ServletContainerInitializer> app) throws Exception {
    Server server = new Server();
    ServerConnector connector = new ServerConnector(server);
    connector.setHost(HOST);
    server.addConnector(connector);
    ContextHandlerCollection contexts = new ContextHandlerCollection();
    for (Variant variant : variants()) {
      ServletContextHandler context = new ServletContextHandler(variant.path());
      context.addServletContainerInitializer(app.apply(variant));
      contexts.addHandler(context);
    }
    server.setHandler(contexts);
    server.start();
    return connector.getLocalPort();
  }
}
