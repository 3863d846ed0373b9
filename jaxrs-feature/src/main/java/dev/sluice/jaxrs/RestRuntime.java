package dev.sluice.jaxrs;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Engine;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The feature within one application. A subclass adds what is particular to one runtime, and is
/// loaded only where that runs.
abstract class RestRuntime {
  /// What a feature was given in code.
  record Options(
      RateLimitConfig config,
      @Nullable Function<ContainerRequestContext, @Nullable String> peerAddress) {}

  private static final String NO_RULE =
      "there is no rule; write @RateLimit(\"100/min\") on a resource, or set sluice.limit = 100/min in the application's properties or in sluice.properties on the class path";

  private final Options options;
  private volatile @Nullable Resources resources;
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
    if (type.startsWith("org.jboss.resteasy.reactive.") && canUse("io.quarkus.runtime.Quarkus")) {
      return new Quarkus(options);
    }
    if (type.startsWith("org.apache.cxf.")
        && canUse("org.apache.cxf.Bus")
        && canUse("org.apache.cxf.jaxrs.ext.ContextProvider")) {
      return new Cxf(options);
    }
    if (type.startsWith("org.jboss.resteasy.") && canUse("org.jboss.resteasy.spi.HttpRequest")) {
      return new Resteasy(options);
    }
    return new OtherRuntime(options);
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
  abstract void install(FeatureContext context);

  /// A request that has just arrived, with its connection.
  abstract RestRequest viewOf(ContainerRequestContext request);

  /// Sees to it that a new admission is finished when its response has ended.
  void follow(RestAdmission admission, ContainerRequestContext request) {}

  /// Called before a resource method runs.
  void beforeResource(ContainerRequestContext request) {}

  /// Called as a response leaves the filters, which is the last that the standard shows of it.
  void afterFilters(RestAdmission admission) {}

  /// Called for a refusal with no body, where the runtime does not show the error page unasked.
  void sendErrorPage(int status) throws IOException {}

  /// Runs a filter's check, which may block, and acts on its refusal if there is one.
  void check(
      ContainerRequestContext request,
      Supplier<@Nullable Response> check,
      Consumer<Response> refuse) {
    Response refusal = check.get();
    if (refusal != null) {
      refuse.accept(refusal);
    }
  }

  /// The rules of the request's resource method or else of the nearest locator that has any.
  ///
  /// @param bound the method, if [Filters.Binder] has told of one
  Rules rulesOf(ContainerRequestContext request, @Nullable Handler bound) {
    return resources().along(bound, request.getUriInfo().getMatchedResources());
  }

  final void requirePeerAddress() {
    if (options.peerAddress == null) {
      throw fault(
          "this server does not tell Sluice the client's address; supply it with the peerAddress hook, as in register(new RateLimitFeature(config, request -> address))");
    }
  }

  final void start(RestDeployment deployment) {
    resources = new Resources(Engine.start(deployment, options.config));
  }

  /// Reads the annotations of resource classes during start-up, which a wrong one stops.
  ///
  /// @param all whether the application has no others, so that it must have a rule by now
  final void declare(Collection<Class<?>> classes, boolean all) {
    if (resources == null || serving) {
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
        warn("so far " + NO_RULE);
      }
    }
    RestRequest view = viewOf(request);
    if (options.peerAddress != null) {
      view.overridePeer(options.peerAddress.apply(request));
    }
    RestAdmission admission = new RestAdmission(this, view);
    follow(admission, request);
    return admission;
  }

  final Engine engine() {
    return resources().engine;
  }

  final Resources resources() {
    Resources now = resources;
    if (now == null) {
      throw new IllegalStateException(
          "the Sluice feature is not running: its application has not started");
    }
    return now;
  }

  final void close() {
    if (resources != null) {
      engine().close();
    }
  }

  static void warn(String advice) {
    System.getLogger("dev.sluice").log(Level.WARNING, "Sluice: " + advice);
  }

  static ConfigurationException fault(String advice) {
    return new ConfigurationException(List.of(advice));
  }
}
