package dev.sluice.jaxrs;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.internal.runtime.Engine;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import java.lang.System.Logger.Level;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The feature within one running application. */
final class Installation {
  // Request filters run from the lowest number up, and response filters back down. The second stage
  // is behind Priorities.USER, because that is where an authentication filter with no priority is.
  private static final int OUTERMOST = 1;
  private static final int INNERMOST = 20 * Priorities.USER;

  private static final String NO_RULE =
      "there is no rule; write @RateLimit(\"100/min\") on a resource, or set sluice.limit = 100/min in the application's properties or in sluice.properties on the class path";

  private final RateLimitConfig config;
  private final @Nullable Function<ContainerRequestContext, @Nullable String> peerAddress;
  private final Vendor vendor;
  private final Catalog catalog = new Catalog();
  private volatile @Nullable Engine engine;
  private volatile boolean serving;

  private Installation(
      RateLimitConfig config,
      @Nullable Function<ContainerRequestContext, @Nullable String> peerAddress,
      Vendor vendor) {
    this.config = config;
    this.peerAddress = peerAddress;
    this.vendor = vendor;
  }

  static Installation into(
      FeatureContext context,
      RateLimitConfig config,
      @Nullable Function<ContainerRequestContext, @Nullable String> peerAddress) {
    Installation installation = new Installation(config, peerAddress, Vendor.of(context));
    context.register(new Filters.Arrival(installation), OUTERMOST);
    context.register(new Filters.Binder(installation, OUTERMOST));
    context.register(new Filters.Inner(installation), INNERMOST);
    context.register(new Filters.Departure(), OUTERMOST);
    context.register(new Hangups());
    installation.vendor.install(context, installation);
    return installation;
  }

  /**
   * Reads the configuration and the annotations, and starts. If that fails, nothing is left
   * running.
   *
   * @param resources all the application's root resource classes, or null if they cannot be known
   */
  void start(Home home, Map<String, ?> properties, @Nullable Collection<Class<?>> resources) {
    if (peerAddress == null && !vendor.knowsPeers()) {
      throw new ConfigurationException(
          List.of(
              "this server does not tell Sluice the client's address; supply it with the peerAddress hook, as in register(new RateLimitFeature(config, request -> address))"));
    }
    Engine started = Engine.start(home.host(properties), config, home.application());
    engine = started;
    try {
      boolean allSeen = catalog.open(started, resources == null ? List.of() : resources);
      if (resources != null && allSeen && started.gate().rules().isEmpty()) {
        throw new ConfigurationException(List.of(NO_RULE));
      }
    } catch (RuntimeException | Error e) {
      started.close();
      throw e;
    }
  }

  /** The annotations in force on a resource method. A wrong one fails its request, or start-up. */
  Marks marksOf(Class<?> resource, Method method) {
    try {
      return catalog.marksOf(resource, method);
    } catch (ConfigurationException e) {
      if (!serving) {
        close();
      }
      throw e;
    }
  }

  /** The annotations of the nearest sub-resource locator that has any. */
  Marks marksOfLocators(ContainerRequestContext request, boolean matched) {
    return vendor.marksOfLocators(request.getUriInfo(), matched, catalog);
  }

  Passage begin(ContainerRequestContext request) {
    if (!serving) {
      serving = true;
      if (engine().gate().rules().isEmpty()) {
        System.getLogger("dev.sluice").log(Level.WARNING, "Sluice: so far " + NO_RULE);
      }
    }
    Connection connection = vendor.connection();
    // To the core, no address means a Unix socket, which counts as loopback and may be exempt.
    String peer = peerAddress == null ? null : orUnknown(peerAddress.apply(request));
    Passage passage =
        new Passage(
            this,
            new RestExchange(
                request, peer == null ? connection::peer : () -> peer, connection.contextPath()),
            connection);
    vendor.follow(passage);
    return passage;
  }

  private static String orUnknown(@Nullable String address) {
    return address == null || address.isBlank() ? "unknown" : address;
  }

  Vendor vendor() {
    return vendor;
  }

  Engine engine() {
    Engine running = engine;
    if (running == null) {
      throw new IllegalStateException(
          "the Sluice feature is not running: its application has not started");
    }
    return running;
  }

  void close() {
    Engine running = engine;
    if (running != null) {
      running.close();
    }
  }
}
