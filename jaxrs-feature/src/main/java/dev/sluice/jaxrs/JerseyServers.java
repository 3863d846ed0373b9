package dev.sluice.jaxrs;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.core.GenericType;
import java.lang.reflect.Type;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Request;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.internal.util.collection.Ref;
import org.glassfish.jersey.process.internal.RequestScope;

/** Finds the server below Jersey. Each has a class of its own, loaded only where the server is. */
final class JerseyServers {
  /** A server, and how to get the connection of the request on this thread. */
  record Server(Home home, Supplier<Connection> connections) {}

  private JerseyServers() {}

  static Optional<Server> find(InjectionManager injector) {
    Supplier<Optional<Server>> search =
        () ->
            when(ServletConnection.API, () -> OnServlets.find(injector))
                .or(() ->
                    when(
                        "org.glassfish.grizzly.http.server.Request",
                        () -> OnGrizzly.find(injector)))
                .or(() -> when("org.eclipse.jetty.server.Request", () -> OnJetty.find(injector)));
    // Only within a request's scope can Jersey be asked what it would inject there.
    AtomicReference<Optional<Server>> found = new AtomicReference<>(Optional.empty());
    injector.getInstance(RequestScope.class).runInScope(() -> found.set(search.get()));
    return requireNonNull(found.get());
  }

  private static Optional<Server> when(String className, Supplier<Optional<Server>> server) {
    return Vendor.canUse(className) ? server.get() : Optional.empty();
  }

  /** Gives the server's object itself. The usual proxy would work on the request's thread only. */
  private static <T> Optional<Supplier<T>> bound(
      InjectionManager injector, GenericType<Ref<T>> reference) {
    Type type = reference.getType();
    return injector.getInstance(type) == null
        ? Optional.empty()
        : Optional.of(() -> injector.<Ref<T>>getInstance(type).get());
  }

  private static final class OnServlets {
    static Optional<Server> find(InjectionManager injector) {
      return bound(injector, new GenericType<Ref<HttpServletRequest>>() {})
          .map(request -> {
            Supplier<HttpServletResponse> response =
                bound(injector, new GenericType<Ref<HttpServletResponse>>() {}).orElseThrow();
            return new Server(
                ServletConnection.homeIn(injector.getInstance(ServletContext.class)),
                () -> new ServletConnection(request.get(), response.get()));
          });
    }
  }

  private static final class OnGrizzly {
    static Optional<Server> find(InjectionManager injector) {
      return bound(injector, new GenericType<Ref<org.glassfish.grizzly.http.server.Request>>() {})
          .map(
              request -> new Server(Home.standalone(), () -> new GrizzlyConnection(request.get())));
    }
  }

  private static final class OnJetty {
    static Optional<Server> find(InjectionManager injector) {
      return bound(injector, new GenericType<Ref<Request>>() {})
          .map(request -> new Server(Home.standalone(), () -> connectionOf(request.get())));
    }

    private static Connection connectionOf(Request request) {
      return () -> Request.getRemoteAddr(request);
    }
  }
}
