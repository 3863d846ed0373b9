package dev.sluice.jaxrs;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The feature within one application. This class does what the standard alone allows. A subclass
/// adds what is particular to one runtime, and is loaded only where that runs.
class RestRuntime {
  /// What a feature was given in code.
  record Options(
      RateLimitConfig config,
      @Nullable Function<ContainerRequestContext, @Nullable String> peerAddress) {}

  private record Started(Engine engine, Resources resources) {}

  private static final String NO_RULE =
      "there is no rule; write @RateLimit(\"100/min\") on a resource, or set sluice.limit = 100/min in the application's properties or in sluice.properties on the class path";

  private final Options options;
  private volatile @Nullable Started started;
  private volatile boolean serving;

  RestRuntime(Options options) {
    this.options = options;
  }

  static RestRuntime of(FeatureContext context, Options options) {
    // By name, since being on the class path does not make a runtime the one in charge.
    String type = context.getClass().getName();
    if (type.startsWith("org.glassfish.jersey.")) {
      // Jersey 3.1's modules have other names than those that module-info lists.
      canUse("org.glassfish.jersey.InjectionManagerProvider");
      canUse("org.glassfish.jersey.server.ExtendedUriInfo");
      return new Jersey(options);
    }
    if (type.startsWith("org.jboss.resteasy.") && canUse("org.jboss.resteasy.spi.HttpRequest")) {
      return new Resteasy(options);
    }
    return new RestRuntime(options);
  }

  /// Whether an optional class is there. If so, its module is made readable.
  static boolean canUse(String className) {
    try {
      Class<?> type = Class.forName(className, false, RestRuntime.class.getClassLoader());
      RestRuntime.class.getModule().addReads(type.getModule());
      return true;
    } catch (ClassNotFoundException | NoClassDefFoundError _) {
      return false;
    }
  }

  /// Registers the filters, and sees to it that the engine is started.
  void install(FeatureContext context) {
    Filters.register(context, this);
    requirePeerAddress();
    start(new RestDeployment(context.getConfiguration().getProperties()));
  }

  /// The connection of a request that has just arrived.
  Connection connectionOf(ContainerRequestContext request) {
    return () -> null;
  }

  /// Sees to it that a new admission is finished when its response has ended.
  void follow(RestAdmission admission, ContainerRequestContext request) {}

  /// Called before a resource method runs.
  void beforeResource(ContainerRequestContext request) {}

  /// Called as a response leaves the filters, which is the last that the standard shows of it.
  void afterFilters(RestAdmission admission) {
    admission.finish();
  }

  /// Called for a refusal with no body, where the runtime does not show the error page unasked.
  void sendErrorPage(int status) {}

  /// The rules of the nearest sub-resource locator that has any.
  ///
  /// @param matched whether the request reached a resource method
  Rules rulesOfLocators(ContainerRequestContext request, boolean matched) {
    List<Object> passed = request.getUriInfo().getMatchedResources();
    return matched && !passed.isEmpty()
        ? resources().leadingTo(passed.getFirst().getClass(), passed.subList(1, passed.size()))
        : resources().leadingTo(null, passed);
  }

  final void requirePeerAddress() {
    if (options.peerAddress == null) {
      throw fault(
          "this server does not tell Sluice the client's address; supply it with the peerAddress hook, as in register(new RateLimitFeature(config, request -> address))");
    }
  }

  final void start(RestDeployment deployment) {
    Engine engine = Engine.start(deployment, options.config);
    started = new Started(engine, new Resources(engine));
  }

  /// Reads the annotations of resource classes during start-up, which a wrong one stops.
  ///
  /// @param all whether the application has no others, so that it must have a rule by now
  final void declare(Collection<Class<?>> classes, boolean all) {
    if (started == null || serving) {
      return;
    }
    try {
      resources().declare(classes);
      if (all && !resources().mayHaveMore() && !engine().hasRules()) {
        throw fault(NO_RULE);
      }
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  final RestAdmission admit(ContainerRequestContext request) {
    if (!serving) {
      serving = true;
      if (!engine().hasRules()) {
        System.getLogger("dev.sluice").log(Level.WARNING, "Sluice: so far " + NO_RULE);
      }
    }
    String peer = null;
    if (options.peerAddress != null) {
      // To the core, no address means a Unix socket, which counts as loopback and may be exempt.
      String given = options.peerAddress.apply(request);
      peer = given == null || given.isBlank() ? "unknown" : given;
    }
    RestAdmission admission = new RestAdmission(this, request, connectionOf(request), peer);
    follow(admission, request);
    return admission;
  }

  final Engine engine() {
    return started().engine;
  }

  final Resources resources() {
    return started().resources;
  }

  private Started started() {
    Started now = started;
    if (now == null) {
      throw new IllegalStateException(
          "the Sluice feature is not running: its application has not started");
    }
    return now;
  }

  final void close() {
    if (started != null) {
      engine().close();
    }
  }

  static ConfigurationException fault(String advice) {
    return new ConfigurationException(List.of(advice));
  }
}
