package dev.sluice.examples.harness;

import dev.sluice.examples.app.FinishFilter;
import dev.sluice.examples.rest.JerseyFinish;
import dev.sluice.examples.rest.RestApplication;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.ws.rs.core.Context;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import org.eclipse.jetty.ee11.servlet.ServletContextHandler;
import org.eclipse.jetty.ee11.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/**
 * The runtimes that are a servlet, on Jetty. They are known by name, since a class path has one.
 */
public enum RestServlet implements RestPlatform {
  JERSEY("org.glassfish.jersey.servlet.ServletContainer"),
  RESTEASY("org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher"),
  CXF("org.apache.cxf.jaxrs.servlet.CXFNonSpringJaxrsServlet");

  private final String servletClass;

  RestServlet(String servletClass) {
    this.servletClass = servletClass;
  }

  /** The application that a test left in the servlet context. */
  public static final class Handed extends RestApplication {
    @SuppressWarnings("deprecation") // See RestApplication.
    public Handed(@Context ServletContext context) {
      RestApplication given = (RestApplication) context.getAttribute(Handed.class.getName());
      with(given.getClasses().toArray()).with(given.getSingletons().toArray());
      given.getProperties().forEach(this::property);
    }
  }

  @Override
  public Running deploy(RestApplication application) throws Exception {
    return deploy(application, "", context -> {});
  }

  /** Serves an application below a prefix, with more in its servlet context. */
  public Running deploy(
      RestApplication application, String prefix, Consumer<ServletContextHandler> more)
      throws Exception {
    ServletContextHandler context = new ServletContextHandler(Container.CONTEXT_PATH);
    context.setAttribute(Handed.class.getName(), application);
    ServiceLoader.load(ServletContainerInitializer.class).stream()
        .filter(provider -> provider.type().getPackageName().equals("dev.sluice.jaxrs"))
        .forEach(provider -> context.addServletContainerInitializer(provider.get()));
    ServletHolder servlet = context.addServlet(servletClass, prefix + "/*");
    servlet.setInitParameter("jakarta.ws.rs.Application", Handed.class.getName());
    servlet.setInitOrder(1);
    servlet.setAsyncSupported(true);
    if (this == JERSEY) {
      application.with(JerseyFinish.class);
    } else {
      servlet.setInitParameter("resteasy.servlet.mapping.prefix", prefix);
      context
          .addFilter(FinishFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST))
          .setAsyncSupported(true);
    }
    more.accept(context);
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      server.stop();
      throw e;
    }
    return new Running(server.getURI().getPort(), Container.CONTEXT_PATH, server::stop);
  }
}
