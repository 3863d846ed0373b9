package dev.sluice.jaxrs;

import static dev.sluice.jaxrs.RestRuntime.fault;

import dev.sluice.spi.Engine;
import dev.sluice.spi.ServerRequest;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/// Starts the engine from Quarkus's configuration, and tells of all that cannot work there.
record QuarkusStartUp(Config config) {
  void start(RestRuntime runtime) {
    if (System.getProperty("org.graalvm.nativeimage.imagecode") != null) {
      throw fault("the feature cannot run in a native image; build the application for the JVM");
    }
    checkProactive();
    try {
      runtime.start(deployment());
      checkForm(runtime.engine());
    } catch (RuntimeException | LinkageError e) {
      runtime.close();
      explain(e);
      throw e;
    }
  }

  private RestDeployment deployment() {
    Map<String, String> settings = new HashMap<>();
    for (String name : config.getPropertyNames()) {
      if (RestDeployment.isSetting(name)) {
        // Sluice expands variables itself, so that it knows which values to keep out of its logs.
        settings.put(name, config.getConfigValue(name).getRawValue());
      }
    }
    return new RestDeployment(settings) {
      @Override
      public @Nullable String variable(String name) {
        return config.getOptionalValue(name, String.class).orElse(null);
      }
    };
  }

  /// Throws a better failure, where the core's would not help on Quarkus.
  private void explain(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof LinkageError
          && String.valueOf(cause.getMessage()).matches("(?s).*io.(netty|lettuce).*")) {
        RuntimeException advice =
            fault(
                "the Redis client does not fit the Netty that Quarkus manages; on Quarkus 3, put io.lettuce:lettuce-core at 6.6.0.RELEASE in your pom's dependencyManagement");
        advice.initCause(failure);
        throw advice;
      }
    }
    if (hasForm() && String.valueOf(failure.getMessage()).contains("sluice-tomcat-valve")) {
      throw fault(formAdvice() + ". Take j_security_check out of the rules");
    }
  }

  /// By default Quarkus answers wrong credentials before a request reaches any feature.
  private void checkProactive() {
    if (RestRuntime.canUse("io.quarkus.security.runtime.SecurityIdentityAssociation")
        && isOn("auth.proactive", true)) {
      String advice =
          "Quarkus turns away wrong credentials before Sluice can count them; set quarkus.http.auth.proactive = false";
      // Passwords can be guessed, where signed tokens cannot.
      if (isOn("auth.basic", false)) {
        throw fault(advice);
      }
      RestRuntime.warn(advice);
    }
  }

  private boolean hasForm() {
    return isOn("auth.form.enabled", false);
  }

  /// Stops at a rule that is meant for the form login. One for every path gets only a warning.
  private void checkForm(Engine engine) {
    if (!hasForm()) {
      return;
    }
    List<String> meant =
        Stream.of("", text("root-path", "") + "/")
            .map(root -> "/" + root)
            .flatMap(root -> {
              List<String> general = rulesAt(root + "any-other-path", engine);
              return rulesAt(root + formPath(), engine).stream()
                  .filter(it -> !general.contains(it));
            })
            .distinct()
            .toList();
    if (!meant.isEmpty()) {
      throw fault(formAdvice() + ". Take that path out of rule " + String.join(" and ", meant));
    }
    RestRuntime.warn(formAdvice());
  }

  private String formAdvice() {
    return "Quarkus answers its form login at %s before any feature, so no rule can limit it; check passwords in a resource method, or limit that path in a proxy"
        .formatted(formPath());
  }

  private String formPath() {
    return text("auth.form.post-location", ServerRequest.FORM_LOGIN);
  }

  /// An explanation names the client, and then each rule that is reached on a line of its own.
  private static List<String> rulesAt(String path, Engine engine) {
    return engine
        .management()
        .explain("POST", path, "192.0.2.1", "")
        .lines()
        .skip(1)
        .filter(line -> line.contains(": ") && !line.endsWith("is excluded"))
        .map(line -> line.substring(0, line.indexOf(": ")))
        .toList();
  }

  private boolean isOn(String name, boolean otherwise) {
    return config.getOptionalValue("quarkus.http." + name, Boolean.class).orElse(otherwise);
  }

  private String text(String name, String otherwise) {
    return config.getOptionalValue("quarkus.http." + name, String.class).orElse(otherwise);
  }
}
