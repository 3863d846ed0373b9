package dev.sluice.jaxrs;

import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Form;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.glassfish.jersey.InjectionManagerProvider;
import org.glassfish.jersey.internal.inject.InjectionManager;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.ExtendedUriInfo;
import org.glassfish.jersey.server.internal.InternalServerProperties;
import org.glassfish.jersey.server.model.Invocable;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;
import org.glassfish.jersey.server.spi.ContainerResponseWriter;
import org.jspecify.annotations.Nullable;

/// Jersey 3.1 and 4.
final class Jersey extends RestRuntime {
  private volatile @Nullable Supplier<Connection> connections;

  Jersey(Options options) {
    super(options);
  }

  /// Starts as Jersey's last step, since Jersey tells nobody when an earlier one fails.
  @Override
  void install(FeatureContext context) {
    Filters.register(context, this);
    InjectionManager injector = InjectionManagerProvider.getInjectionManager(context);
    context.register(
        new ApplicationEventListener() {
          @Override
          public void onEvent(ApplicationEvent event) {
            switch (event.getType()) {
              case INITIALIZATION_APP_FINISHED -> start(event, new JerseyServer(injector));
              case DESTROY_FINISHED -> close();
              default -> {}
            }
          }

          @Override
          public @Nullable RequestEventListener onRequest(RequestEvent start) {
            return null;
          }
        });
  }

  private void start(ApplicationEvent event, JerseyServer server) {
    connections = server.connections();
    if (connections == null) {
      requirePeerAddress();
    }
    start(server.deployment(event.getResourceConfig().getProperties()));
    List<Class<?>> roots = new ArrayList<>(event.getRegisteredClasses());
    event.getRegisteredInstances().forEach(instance -> roots.add(instance.getClass()));
    event.getResourceModel().getResources().forEach(root -> roots.addAll(root.getHandlerClasses()));
    declare(roots, true);
  }

  @Override
  RestRequest viewOf(ContainerRequestContext request) {
    Supplier<Connection> known = connections;
    return new RestRequest(request, known == null ? () -> null : known.get()) {
      @Override
      @Nullable String fieldOfEmptyBody(String name) {
        return attribute(InternalServerProperties.FORM_DECODED_PROPERTY) instanceof Form form
            ? form.asMap().getFirst(name)
            : null;
      }
    };
  }

  @Override
  void follow(RestAdmission admission, ContainerRequestContext context) {
    ContainerRequest request = (ContainerRequest) context;
    request.setWriter(new FinishingWriter(request.getResponseWriter(), admission));
  }

  @Override
  Rules rulesOf(ContainerRequestContext request, @Nullable Handler bound) {
    // Both lists run from the innermost to the root.
    ExtendedUriInfo uri = (ExtendedUriInfo) request.getUriInfo();
    List<ResourceMethod> locators = uri.getMatchedResourceLocators();
    List<Object> passed = uri.getMatchedResources();
    List<Handler> handlers = new ArrayList<>();
    if (bound != null) {
      handlers.add(Resources.actual(bound, passed, 0));
    }
    int owner = passed.size() - locators.size();
    for (ResourceMethod locator : locators) {
      Invocable code = locator.getInvocable();
      Handler known = new Handler(code.getHandler().getHandlerClass(), code.getHandlingMethod());
      handlers.add(Resources.actual(known, passed, owner++));
    }
    return resources().nearest(handlers);
  }

  /// Every response, a stream too, ends in `commit` or `failure`. Only then does the server get the
  /// request back.
  private record FinishingWriter(ContainerResponseWriter server, RestAdmission admission)
      implements ContainerResponseWriter {
    @Override
    public void commit() {
      try {
        admission.finish();
      } finally {
        server.commit();
      }
    }

    @Override
    public void failure(Throwable unmapped) {
      try {
        admission.failed(unmapped);
        admission.expect(500);
        admission.finish();
      } finally {
        server.failure(unmapped);
      }
    }

    @Override
    public OutputStream writeResponseStatusAndHeaders(long length, ContainerResponse response) {
      admission.failed(response.getRequestContext().getUriInfo().getMappedThrowable());
      return server.writeResponseStatusAndHeaders(length, response);
    }

    @Override
    public boolean suspend(long timeout, TimeUnit unit, TimeoutHandler handler) {
      boolean suspended = server.suspend(timeout, unit, handler);
      if (suspended) {
        admission.finishOnCompletion();
      }
      return suspended;
    }

    @Override
    public void setSuspendTimeout(long timeout, TimeUnit unit) {
      server.setSuspendTimeout(timeout, unit);
    }

    @Override
    public boolean enableResponseBuffering() {
      return server.enableResponseBuffering();
    }
  }
}
