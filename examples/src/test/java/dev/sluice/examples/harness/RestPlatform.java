package dev.sluice.examples.harness;

import dev.sluice.examples.rest.AnyPath;
import dev.sluice.examples.rest.Authentication;
import dev.sluice.examples.rest.RestApplication;
import java.util.Map;

/** A Jakarta REST runtime on a server. As a platform, it runs the feature. */
public interface RestPlatform extends Platform {
  /** Starts an application, or throws why it could not. */
  Running deploy(RestApplication application) throws Exception;

  @Override
  default Running deploy(Map<String, String> settings) throws Exception {
    return deploy(
        new RestApplication()
            .settings(settings)
            .with(
                RestApplication.feature(),
                Authentication.class,
                AnyPath.class,
                AnyPath.Recipe.class));
  }
}
