package dev.sluice.jaxrs;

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
import org.jspecify.annotations.Nullable;

/** The points at which the runtime hands a request to its {@link Passage}, in their order. */
final class Filters {
  private Filters() {}

  /** Sees the request before any filter rewrites it. It charges nothing. */
  @PreMatching
  record Arrival(Installation installation) implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      installation.begin(request);
    }
  }

  /** Gives each resource method its first stage. Jersey may ask again on every request. */
  record Binder(Installation installation, int priority) implements DynamicFeature {
    @Override
    public void configure(ResourceInfo resource, FeatureContext context) {
      Class<?> type = resource.getResourceClass();
      Method method = resource.getResourceMethod();
      context.register(
          new Matched(installation, type, method, installation.marksOf(type, method)), priority);
    }
  }

  /** The stage before authentication. */
  record Matched(Installation installation, Class<?> type, Method method, Marks marks)
      implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      Passage passage = passageOf(request, installation);
      Class<?> actual = Hierarchy.classOf(request.getUriInfo().getMatchedResources(), 0, type);
      abortIfRefused(
          request,
          passage.beforeAuthentication(
              actual == type ? marks : installation.marksOf(actual, method)));
    }
  }

  /** The stage after authentication, and the charge for a request that met neither stage. */
  record Inner(Installation installation)
      implements ContainerRequestFilter, ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      installation.vendor().expose(request);
      abortIfRefused(request, passageOf(request, installation).afterAuthentication());
    }

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      Response refusal = passageOf(request, installation).unmatched(response.getStatus());
      if (refusal != null) {
        // Nothing of the first answer may show, or a refused client could go on probing.
        response.getHeaders().clear();
        response.setStatus(refusal.getStatus());
        response.setEntity(refusal.getEntity(), new Annotation[0], refusal.getMediaType());
      }
    }
  }

  /** Sees the response as the application's filters left it. */
  record Departure() implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      Passage passage = Passage.of(request);
      if (passage != null) {
        passage.depart(response);
      }
    }
  }

  private static Passage passageOf(ContainerRequestContext request, Installation installation) {
    Passage passage = Passage.of(request);
    return passage != null ? passage : installation.begin(request);
  }

  private static void abortIfRefused(ContainerRequestContext request, @Nullable Response refusal) {
    if (refusal != null) {
      request.abortWith(refusal);
    }
  }
}
