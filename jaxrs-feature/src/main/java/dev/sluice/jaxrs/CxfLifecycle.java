package dev.sluice.jaxrs;

import jakarta.servlet.ServletContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.OutputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.cxf.Bus;
import org.apache.cxf.endpoint.Server;
import org.apache.cxf.endpoint.ServerLifeCycleListener;
import org.apache.cxf.endpoint.ServerLifeCycleManager;
import org.apache.cxf.jaxrs.model.ClassResourceInfo;
import org.apache.cxf.jaxrs.provider.AbstractConfigurableProvider;
import org.apache.cxf.resource.ResourceManager;
import org.apache.cxf.resource.ResourceResolver;
import org.jspecify.annotations.Nullable;

/// Only to a body's reader or writer does CXF show the application's resources and their bus, so
/// this is a writer that writes nothing. Their server is the next to start on the same thread.
final class CxfLifecycle extends AbstractConfigurableProvider
    implements MessageBodyWriter<CxfLifecycle>, ServerLifeCycleListener {
  private final RestRuntime runtime;
  private final Map<String, Object> given;
  private volatile @Nullable Thread starting;
  private volatile @Nullable Server own;

  CxfLifecycle(RestRuntime runtime, Map<String, Object> given) {
    this.runtime = runtime;
    this.given = given;
  }

  @Override
  public void init(List<ClassResourceInfo> roots) {
    // CXF starts no application without a resource.
    Bus bus = roots.getFirst().getBus();
    start(bus);
    runtime.declare(
        roots.stream().<Class<?>>map(ClassResourceInfo::getServiceClass).toList(), true);
    starting = Thread.currentThread();
    bus.getExtension(ServerLifeCycleManager.class).registerListener(this);
  }

  private void start(Bus bus) {
    ServletContext servlets = servletContextOf(bus);
    if (servlets == null) {
      runtime.start(new RestDeployment(given));
      return;
    }
    refuseInitParameters(servlets);
    Map<String, Object> properties = new HashMap<>(given);
    Collections.list(servlets.getInitParameterNames())
        .forEach(name -> properties.putIfAbsent(name, servlets.getInitParameter(name)));
    runtime.start(new ServletDeployment(properties, servlets));
    RateLimitCleanup.onStop(servlets, runtime::close);
  }

  /// Until the first request, CXF has the context only in a field of one of its resolvers.
  private static @Nullable ServletContext servletContextOf(Bus bus) {
    for (ResourceResolver resolver :
        bus.getExtension(ResourceManager.class).getResourceResolvers()) {
      if (resolver.getClass().getSimpleName().equals("ServletContextResourceResolver")) {
        try {
          Field field = resolver.getClass().getDeclaredField("servletContext");
          field.setAccessible(true);
          ServletContext context = (ServletContext) field.get(resolver);
          // A container's own CXF may share one bus among its applications.
          ClassLoader loader = context.getClassLoader();
          if (loader == null || loader.equals(Thread.currentThread().getContextClassLoader())) {
            return context;
          }
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("CXF did not tell its servlet context", e);
        }
      }
    }
    return null;
  }

  private static void refuseInitParameters(ServletContext context) {
    context
        .getServletRegistrations()
        .forEach((name, servlet) -> {
          if (String.valueOf(servlet.getClassName()).startsWith("org.apache.cxf.")
              && servlet.getInitParameters().keySet().stream()
                  .anyMatch(RestDeployment::isSetting)) {
            throw RestRuntime.fault(
                "CXF does not show a feature the init-params of the servlet "
                    + name
                    + "; give Sluice's settings as context-params or application properties");
          }
        });
  }

  @Override
  public boolean isWriteable(Class<?> type, Type generic, Annotation[] notes, MediaType media) {
    return false;
  }

  @Override
  public void writeTo(
      CxfLifecycle entity,
      Class<?> type,
      Type generic,
      Annotation[] notes,
      MediaType media,
      MultivaluedMap<String, Object> headers,
      OutputStream body) {}

  @Override
  public void startServer(Server server) {
    if (Thread.currentThread().equals(starting)) {
      starting = null;
      own = server;
    }
  }

  @Override
  public void stopServer(Server server) {
    if (server.equals(own)) {
      runtime.close();
    }
  }
}
