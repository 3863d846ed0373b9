package dev.sluice.examples.quarkus;

import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.jaxrs.RateLimitFeature;
import io.quarkus.arc.profile.IfBuildProfile;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.Provider;

/// Takes the place of [Limits] in a second build, and adds Sluice in the way that a test chooses.
@Provider
@IfBuildProfile("own-feature")
public class OwnFeature implements Feature {
  @Override
  public boolean configure(FeatureContext context) {
    switch (System.getProperty("own-feature", "")) {
      case "register-instance" -> context.register(new RateLimitFeature());
      case "register-class" -> context.register(RateLimitFeature.class);
      default ->
          new RateLimitFeature(RateLimitConfig.builder().listener(new Farewell()).build())
              .configure(context);
    }
    return true;
  }

  private static final class Farewell implements RateLimitListener {
    @Override
    public void onStop() {
      IO.println("Sluice has stopped");
    }
  }
}
