package dev.sluice.spi;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimits;
import dev.sluice.internal.engine.Application;
import dev.sluice.jmx.RateLimitsMXBean;

/// Sluice, running. An adapter starts one with its application, asks it to [#admit] each request,
/// and closes it at the end.
public interface Engine extends AutoCloseable {
  /// Reads the configuration and starts. Adapters of one application that read the same settings
  /// share one watcher, one MBean and one set of counts. If this throws, nothing is left running.
  ///
  /// @throws ConfigurationException listing every fault
  static Engine start(Deployment deployment, RateLimitConfig code) {
    return Application.of(deployment).start(deployment, code);
  }

  /// The rules of every engine that is running in the application when a method is called.
  static RateLimits limits(Deployment deployment) {
    return Application.of(deployment).limits();
  }

  /// Adds the rules of a server's engines to the [#limits(Deployment)] of an application in it.
  static void nest(Deployment application, Deployment server) {
    Application.of(application).nestIn(Application.of(server));
  }

  /// The rules of this engine's application.
  RateLimits limits();

  /// Returns a new admission, or the one that the request already carries. Each call must be
  /// followed by one call of [Admission#finish].
  Admission admit(ServerRequest request, ServerResponse response);

  /// The stage that the `stage` setting asks for, for an adapter that sees a request only once.
  Stage stage();

  /// Adds an annotation's rule, which every later configuration must then allow.
  ///
  /// @throws ConfigurationException if it is wrong
  void declare(DeclaredRule rule);

  /// Whether there is a rule, configured or declared.
  boolean hasRules();

  /// What an operator can see and do, whether or not it is registered with JMX.
  RateLimitsMXBean management();

  /// Stops this adapter's use of the engine. A second call does nothing.
  @Override
  void close();
}
