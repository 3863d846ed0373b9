package dev.sluice.jaxrs;

import static dev.sluice.jaxrs.RestRuntime.fault;

import dev.sluice.spi.Engine;
import dev.sluice.spi.ServerRequest;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;

/// The logins that Quarkus answers before a request reaches any feature. Start-up tells of each.
record QuarkusLogins(Config config) {
  void checkProactive() {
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

  boolean hasForm() {
    return isOn("auth.form.enabled", false);
  }

  /// Stops at a rule that is meant for the form login. One for every path gets only a warning.
  void checkForm(Engine engine) {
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

  String formAdvice() {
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
