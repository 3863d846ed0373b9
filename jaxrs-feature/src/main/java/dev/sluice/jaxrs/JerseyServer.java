package dev.sluice.jaxrs;

import static dev.sluice.jaxrs.RestRuntime.canUse;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.GenericType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Request;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.internal.util.collection.Ref;
import org.glassfish.jersey.process.internal.RequestScope;
import org.jspecify.annotations.Nullable;

/// The server below Jersey. No server's class is touched before it is known to be there.
record JerseyServer(InjectionManager injector) {
  RestDeployment deployment(Map<String, ?> properties) {
    ServletContext context =
        canUse(ServletDeployment.API) ? injector.getInstance(ServletContext.class) : null;
    return context == null
        ? new RestDeployment(properties)
        : new ServletDeployment(properties, context);
  }

  /// How to get the connection of the request on this thread, or null if the server is unknown.
  @Nullable Supplier<Connection> connections() {
    if (canUse(ServletDeployment.API)) {
      Type request = new GenericType<Ref<HttpServletRequest>>() {}.getType();
      Type response = new GenericType<Ref<HttpServletResponse>>() {}.getType();
      if (isBound(request)) {
        return () -> new ServletConnection(current(request), current(response));
      }
    }
    if (canUse("org.glassfish.grizzly.http.server.Request")) {
      Type request = new GenericType<Ref<org.glassfish.grizzly.http.server.Request>>() {}.getType();
      if (isBound(request)) {
        return () -> new GrizzlyConnection(current(request));
      }
    }
    if (canUse("org.eclipse.jetty.server.Request")) {
      Type request = new GenericType<Ref<Request>>() {}.getType();
      if (isBound(request)) {
        return () -> {
          Request own = current(request);
          return () -> Request.getRemoteAddr(own);
        };
      }
    }
    return null;
  }

  /// Only within a request's scope can Jersey be asked what it would inject there.
  private boolean isBound(Type reference) {
    AtomicBoolean bound = new AtomicBoolean();
    injector
        .getInstance(RequestScope.class)
        .runInScope(() -> bound.set(injector.getInstance(reference) != null));
    return bound.get();
  }

  /// The server's object itself. The usual proxy would work on the request's thread only.
  @SuppressWarnings("TypeParameterUnusedInFormals")
  private <T> T current(Type reference) {
    return injector.<Ref<T>>getInstance(reference).get();
  }
}
