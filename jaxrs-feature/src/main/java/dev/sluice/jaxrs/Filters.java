package dev.sluice.jaxrs;

import dev.sluice.spi.AnnotationReader.Handler;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.DynamicFeature;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The points at which the runtime hands a request to its [RestAdmission], in their order.
final class Filters {
  // Request filters run from the lowest number up, and response filters back down. The second stage
  // is behind Priorities.USER, because that is where an authentication filter with no priority is.
  static final int OUTERMOST = 1;
  static final int INNERMOST = 20 * Priorities.USER;

  private Filters() {}

  static void register(FeatureContext context, RestRuntime runtime) {
    context.register(new Arrival(runtime), OUTERMOST);
    context.register(new Binder(runtime));
    context.register(new AfterAuthentication(runtime), INNERMOST);
    context.register(new Unmatched(runtime), INNERMOST);
    context.register(new Departure(), OUTERMOST);
    context.register(new DisconnectWatch(), OUTERMOST + 1);
  }

  /// Sees the request before any filter rewrites it. It charges nothing.
  @PreMatching
  record Arrival(RestRuntime runtime) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      runtime.admit(request);
    }
  }

  /// Gives each resource method its first stage. Jersey may ask again on every request.
  record Binder(RestRuntime runtime) implements DynamicFeature {
    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
      Class<?> type = resource.getResourceClass();
      runtime.declare(List.of(type), false);
      context.register(
          new BeforeAuthentication(runtime, type, resource.getResourceMethod()), OUTERMOST);
    }
  }

  record BeforeAuthentication(RestRuntime runtime, Class<?> type, Method method)
      implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      Handler handler =
          Resources.handler(request.getUriInfo().getMatchedResources(), 0, type, method);
      abortIfRefused(request, admissionOf(request, runtime).beforeAuthentication(handler));
    }
  }

  record AfterAuthentication(RestRuntime runtime) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      runtime.beforeResource(request);
      abortIfRefused(request, admissionOf(request, runtime).afterAuthentication());
    }
  }

  /// Charges a request that met neither stage.
  record Unmatched(RestRuntime runtime) implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      Response refusal = admissionOf(request, runtime).unmatched(response.getStatus());
      if (refusal != null) {
        // Nothing of the first answer may show, or a refused client could go on probing.
        response.getHeaders().clear();
        response.setStatus(refusal.getStatus());
        response.setEntity(refusal.getEntity(), new Annotation[0], refusal.getMediaType());
      }
    }
  }

  /// Sees the response as the application's filters left it.
  record Departure() implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      RestAdmission admission = RestAdmission.of(request);
      if (admission != null) {
        admission.respondWith(response);
      }
    }
  }

  private static RestAdmission admissionOf(ContainerRequestContext request, RestRuntime runtime) {
    RestAdmission admission = RestAdmission.of(request);
    return admission != null ? admission : runtime.admit(request);
  }

  private static void abortIfRefused(ContainerRequestContext request, @Nullable Response refusal) {
    if (refusal != null) {
      request.abortWith(refusal);
    }
  }
}
