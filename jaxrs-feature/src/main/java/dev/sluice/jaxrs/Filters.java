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
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The points at which the runtime hands a request to its [RestAdmission], in their order.
final class Filters {
  // Request filters run from the lowest number up, and response filters back down. The second stage
  // is behind Priorities.USER, because that is where an authentication filter with no priority is.
  static final int OUTERMOST = 1;
  static final int INNERMOST = 20 * Priorities.USER;

  private Filters() {}

  /// Registers every filter, for a runtime that offers each resource method to a [Binder].
  static void register(FeatureContext context, RestRuntime runtime) {
    register(context, runtime, new Binder(runtime));
    DisconnectWatch.register(context);
  }

  static void register(FeatureContext context, RestRuntime runtime, Object firstStage) {
    context.register(new Arrival(runtime), OUTERMOST);
    context.register(firstStage, OUTERMOST);
    context.register(new AfterAuthentication(runtime), INNERMOST);
    context.register(new Unmatched(runtime), INNERMOST);
    context.register(new Departure(), OUTERMOST);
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
      Handler method = new Handler(resource.getResourceClass(), resource.getResourceMethod());
      runtime.declare(List.of(method.type()), false);
      context.register(new BeforeAuthentication(runtime, method), OUTERMOST);
    }
  }

  /// The first stage of one method or, where the runtime tells which was matched, of all.
  record BeforeAuthentication(RestRuntime runtime, @Nullable Handler method)
      implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      RestAdmission admission = admissionOf(request, runtime);
      runtime.check(request, () -> admission.beforeAuthentication(method), request::abortWith);
    }
  }

  record AfterAuthentication(RestRuntime runtime) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      runtime.beforeResource(request);
      runtime.check(
          request, admissionOf(request, runtime)::afterAuthentication, request::abortWith);
    }
  }

  /// Charges a request that met neither stage.
  record Unmatched(RestRuntime runtime) implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      RestAdmission admission = admissionOf(request, runtime);
      if (!admission.isChecked()) {
        int status = response.getStatus();
        runtime.check(request, () -> admission.unmatched(status), it -> replace(response, it));
      }
    }

    /// Nothing of the first answer may show, or a refused client could go on probing.
    private static void replace(ContainerResponseContext response, Response refusal) {
      response.getHeaders().clear();
      response.setStatus(refusal.getStatus());
      response.setEntity(refusal.getEntity(), new Annotation[0], refusal.getMediaType());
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

  static RestAdmission admissionOf(ContainerRequestContext request, RestRuntime runtime) {
    RestAdmission admission = RestAdmission.of(request);
    return admission != null ? admission.movedTo(request) : runtime.admit(request);
  }
}
