package dev.sluice.examples.jersey;

import dev.sluice.jaxrs.RateLimitFeature;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.ServerProperties;

/** Registers the feature, with one rule for every request beside the resources' own. */
public final class ShopApplication extends ResourceConfig {
  /** Creates the application. */
  public ShopApplication() {
    register(Products.class);
    register(RateLimitFeature.class);
    property("sluice.limit", "30/min");
    property(ServerProperties.WADL_FEATURE_DISABLE, true);
  }
}
