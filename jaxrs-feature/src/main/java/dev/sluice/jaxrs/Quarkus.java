package dev.sluice.jaxrs;

import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.CDI;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jboss.resteasy.reactive.common.core.BlockingOperationSupport;
import org.jboss.resteasy.reactive.server.core.ResteasyReactiveRequestContext;
import org.jboss.resteasy.reactive.server.core.UriMatch;
import org.jboss.resteasy.reactive.server.handlers.ClassRoutingHandler;
import org.jboss.resteasy.reactive.server.handlers.RestInitialHandler.InitialMatch;
import org.jboss.resteasy.reactive.server.mapping.RequestMapper;
import org.jboss.resteasy.reactive.server.mapping.RuntimeResource;
import org.jboss.resteasy.reactive.server.spi.ServerRestHandler;
import org.jboss.resteasy.reactive.spi.ThreadSetupAction.ThreadState;
import org.jspecify.annotations.Nullable;

/// Quarkus REST. Whatever may block leaves the event loop for a virtual thread.
final class Quarkus extends RestRuntime {
  // Its getter would spoil the application's own UriInfo, and throws for some sub-resources.
  private static final VarHandle LOCATORS = locatorsField();

  Quarkus(Options options) {
    super(options);
  }

  @Override
  void install(FeatureContext context) {
    Filters.register(context, this, new Filters.BeforeAuthentication(this, null));
    context.register(new NoResource(), Filters.INNERMOST);
    new QuarkusStartUp(ConfigProvider.getConfig()).start(this);
    declare(beanClasses(Object.class).filter(Resources::isRoot).toList(), true);
    CDI.current().select(QuarkusLifecycle.class).forEach(lifecycle -> lifecycle.add(this));
  }

  static Stream<Class<?>> beanClasses(Class<?> type) {
    return CDI.current().getBeanManager().getBeans(type, Any.Literal.INSTANCE).stream()
        .map(Bean::getBeanClass);
  }

  @Override
  RestRequest viewOf(ContainerRequestContext request) {
    return new QuarkusRequest(request);
  }

  @Override
  void check(
      ContainerRequestContext request,
      Supplier<@Nullable Response> check,
      Consumer<Response> refuse) {
    if (BlockingOperationSupport.isBlockingAllowed()) {
      super.check(request, check, refuse);
      return;
    }
    ResteasyReactiveRequestContext exchange = QuarkusRequest.exchangeOf(request);
    ThreadState beans = exchange.captureCDIRequestScope();
    exchange.suspend();
    CompletableFuture.supplyAsync(
            () -> {
              beans.activate();
              try {
                return check.get();
              } finally {
                beans.deactivate();
              }
            },
            Thread::startVirtualThread)
        .thenAcceptAsync(
            refusal -> {
              if (refusal != null) {
                refuse.accept(refusal);
              }
              // Aborting a request resumes it.
              if (exchange.isSuspended()) {
                exchange.resume();
              }
            },
            exchange.getContextExecutor())
        .exceptionally(failure -> {
          exchange.resume(failure.getCause());
          return null;
        });
  }

  @Override
  void follow(RestAdmission admission, ContainerRequestContext request) {
    ResteasyReactiveRequestContext exchange = QuarkusRequest.exchangeOf(request);
    RoutingContext routing = exchange.unwrap(RoutingContext.class);
    HttpServerResponse response = routing.response();
    Runnable finish = () -> Thread.startVirtualThread(admission::finish);
    Runnable ended =
        () -> {
          admission.expect(response.getStatusCode());
          if (!response.ended()) {
            admission.clientLeft();
          }
          finish.run();
        };
    CompletableFuture<Void> processed = new CompletableFuture<>();
    exchange.registerCompletionCallback(_ -> processed.complete(null));
    if (response.closed()) {
      ended.run();
      return;
    }
    routing.addEndHandler(_ -> {
      // When a client leaves, Quarkus cancels a suspended request, but a running method runs on.
      if (response.ended() || exchange.isSuspended()) {
        ended.run();
      } else {
        admission.clientLeft();
        var _ = processed.thenRun(finish);
      }
    });
  }

  @Override
  Rules rulesOf(ContainerRequestContext request, @Nullable Handler bound) {
    ResteasyReactiveRequestContext exchange = QuarkusRequest.exchangeOf(request);
    List<Handler> handlers = new ArrayList<>();
    if (exchange.getTarget() != null) {
      handlers.add(handler(exchange.getTarget(), exchange.getEndpointInstance()));
    }
    if (LOCATORS.get(exchange) instanceof List<?> matches) {
      for (Object each : matches) {
        if (each instanceof UriMatch match && match.resource != null) {
          handlers.add(handler(match.resource, match.target));
        }
      }
    }
    return resources().nearest(handlers);
  }

  private static Handler handler(RuntimeResource resource, @Nullable Object instance) {
    return Resources.actual(
        new Handler(resource.getResourceClass(), resource.getLazyMethod().getMethod()), instance);
  }

  private static VarHandle locatorsField() {
    Class<?> owner = ResteasyReactiveRequestContext.class;
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, "matchedURIs", List.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this Quarkus does not tell which locators were passed", e);
    }
  }

  /// Checks a request that matches no resource, which Quarkus hands on to its other routes.
  @PreMatching
  private final class NoResource implements ContainerRequestFilter {
    private volatile @Nullable RequestMapper<InitialMatch> classes;

    @Override
    public void filter(ContainerRequestContext request) {
      ResteasyReactiveRequestContext exchange = QuarkusRequest.exchangeOf(request);
      RequestMapper<InitialMatch> known = classes;
      if (known == null) {
        known = new RequestMapper<>(exchange.getDeployment().getClassMappers());
        classes = known;
      }
      String path = exchange.getPathWithoutPrefix();
      for (var match = known.map(path);
          match != null;
          match = known.continueMatching(path, match)) {
        String rest = match.remaining.isEmpty() ? "/" : match.remaining;
        for (ServerRestHandler handler : match.value.handlers) {
          if (handler instanceof ClassRoutingHandler methods
              && methods.getMappers().values().stream().anyMatch(it -> it.map(rest) != null)) {
            return;
          }
        }
      }
      RestAdmission admission = Filters.admissionOf(request, Quarkus.this);
      check(request, () -> admission.unmatched(404), request::abortWith);
    }
  }
}
