package dev.sluice.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;

/// A runtime that Sluice does not know, seen through the standard alone.
final class OtherRuntime extends RestRuntime {
  OtherRuntime(Options options) {
    super(options);
  }

  @Override
  void install(FeatureContext context) {
    Filters.register(context, this);
    if (!context.getConfiguration().isRegistered(Filters.Binder.class)) {
      throw fault("this runtime ignores a feature's DynamicFeature, so no limit could apply");
    }
    requirePeerAddress();
    start(new RestDeployment(context.getConfiguration().getProperties()));
  }

  @Override
  RestRequest viewOf(ContainerRequestContext request) {
    return new RestRequest(request, () -> null);
  }

  @Override
  void afterFilters(RestAdmission admission) {
    admission.finish();
  }
}
