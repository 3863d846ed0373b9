package dev.sluice;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.algorithm.Durations;
import dev.sluice.spi.StoreProvider;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Settings given in code, for a filter or a feature. They have the names and values of a properties
 * file, and are checked with the rest when the application starts.
 *
 * <pre>{@code
 * RateLimitConfig.builder()
 *     .trustedProxies("10.0.0.0/8")
 *     .rule("api", rule -> rule.path("/api/*").limit("5/s burst 20").key(Accounts::idOf))
 *     .build();
 * }</pre>
 */
public final class RateLimitConfig {
  private final Map<String, String> settings;
  private final Map<String, Function<Request, ?>> functions;
  private final List<RateLimitListener> listeners;
  private final @Nullable RefusalWriter refusalWriter;
  private final @Nullable LongSupplier clock;
  private final @Nullable StoreProvider store;

  private RateLimitConfig(Builder builder) {
    this.settings = Collections.unmodifiableMap(new LinkedHashMap<>(builder.settings));
    this.functions = Collections.unmodifiableMap(new LinkedHashMap<>(builder.functions));
    this.listeners = List.copyOf(builder.listeners);
    this.refusalWriter = builder.refusalWriter;
    this.clock = builder.clock;
    this.store = builder.store;
  }

  /** Starts with no settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** The settings that were given as text, by name. */
  public Map<String, String> settings() {
    return settings;
  }

  /** The keys, plans and costs that were given as functions, by setting name. */
  public Map<String, Function<Request, ?>> functions() {
    return functions;
  }

  /** The listeners. */
  public List<RateLimitListener> listeners() {
    return listeners;
  }

  /** The refusal writer, if one was given. */
  public @Nullable RefusalWriter refusalWriter() {
    return refusalWriter;
  }

  /** The store, if one was given as an object. */
  public @Nullable StoreProvider store() {
    return store;
  }

  /** The clock, if one was given. */
  public @Nullable LongSupplier clock() {
    return clock;
  }

  private static String list(Object[] items) {
    return Arrays.stream(items).map(String::valueOf).collect(Collectors.joining(","));
  }

  private static String text(Duration length) {
    return Durations.format(Durations.checkedNanos(length));
  }

  /** The ways to write {@code X-RateLimit-Reset}. */
  public enum ResetFormat {
    /** Seconds since the epoch. */
    EPOCH,
    /** Seconds from now. */
    SECONDS
  }

  /** Collects settings. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, Function<Request, ?>> functions = new LinkedHashMap<>();
    private final List<RateLimitListener> listeners = new ArrayList<>();
    private @Nullable RefusalWriter refusalWriter;
    private @Nullable LongSupplier clock;
    private @Nullable StoreProvider store;

    private Builder() {}

    /** Sets any setting by its name, such as {@code trusted-proxies} or {@code config}. */
    public Builder set(String name, String value) {
      functions.remove(name);
      settings.put(name, requireNonNull(value, name));
      return this;
    }

    /** Sets the limit of the rule with no name. */
    public Builder limit(String limit) {
      return set("limit", limit);
    }

    /** Keys the rule with no name, as {@link Rule#key(Function)} does. */
    public Builder key(Function<Request, @Nullable String> key) {
      return function("key", key);
    }

    /** Adds a named rule, or adds to the file's rule of that name. */
    public Builder rule(String name, Consumer<Rule> settings) {
      return with("rule." + name + ".", settings);
    }

    /** Sets the rule with no name, and the defaults that named rules inherit. */
    public Builder rule(Consumer<Rule> settings) {
      return with("", settings);
    }

    /**
     * Names the properties file to read: a path, {@code classpath:name} or {@code /WEB-INF/name}.
     */
    public Builder config(String file) {
      return set("config", file);
    }

    /** Names the proxies whose forwarding header is believed, by address or range. */
    public Builder trustedProxies(String... ranges) {
      return set("trusted-proxies", list(ranges));
    }

    /** Names the header in which a proxy names its client. */
    public Builder clientIpHeader(String name) {
      return set("client-ip-header", name);
    }

    /** Counts IPv4 clients that share so many bits as one. */
    public Builder ipv4Prefix(int bits) {
      return set("ipv4-prefix", "" + bits);
    }

    /** Counts IPv6 clients that share so many bits as one. */
    public Builder ipv6Prefix(int bits) {
      return set("ipv6-prefix", "" + bits);
    }

    /** Chooses how {@code X-RateLimit-Reset} is written. */
    public Builder resetFormat(ResetFormat format) {
      return set("reset-format", format.name());
    }

    /** Names the origins whose scripts may read limits and refusals. */
    public Builder corsOrigins(String... origins) {
      return set("cors-origins", list(origins));
    }

    /** Limits each address's CORS preflights. */
    public Builder preflightLimit(String limit) {
      return set("preflight-limit", limit);
    }

    /** Logs a line for each refusal, on {@code dev.sluice.refusals}. */
    public Builder logRefusals(boolean log) {
      return set("log-refusals", "" + log);
    }

    /** Caps the requests that leaky buckets hold at once. */
    public Builder maxWaiting(int requests) {
      return set("max-waiting", "" + requests);
    }

    /** Sets the zone of calendar quotas. */
    public Builder zone(ZoneId zone) {
      return set("zone", zone.getId());
    }

    /** Caps the counters' memory. */
    public Builder maxMemory(long bytes) {
      return set("max-memory", "" + bytes);
    }

    /** Says where to count: {@code memory}, {@code file:<folder>} or a Redis URL. */
    public Builder store(String url) {
      return set("store", url);
    }

    /**
     * Counts in a store that takes more than a URL, such as one from {@code RedisStoreProvider}.
     */
    public Builder store(StoreProvider provider) {
      this.store = requireNonNull(provider);
      return this;
    }

    /** Sets the name that nodes share their counts under. */
    public Builder storeNamespace(String namespace) {
      return set("store.namespace", namespace);
    }

    /** Sets the longest wait for Redis. */
    public Builder storeTimeout(Duration timeout) {
      return set("store.timeout", text(timeout));
    }

    /** Says which side of authentication a declared filter is on. */
    public Builder beforeAuth(boolean before) {
      return set("stage", before ? "before-auth" : "after-auth");
    }

    /** Says whether to register the MBean. */
    public Builder jmx(boolean register) {
      return set("jmx", "" + register);
    }

    private Builder with(String prefix, Consumer<Rule> settings) {
      settings.accept(new Rule(this, prefix));
      return this;
    }

    /** Words refusals in the application's own way. */
    public Builder refusalWriter(RefusalWriter writer) {
      this.refusalWriter = requireNonNull(writer);
      return this;
    }

    /** Adds a listener. */
    public Builder listener(RateLimitListener listener) {
      listeners.add(requireNonNull(listener));
      return this;
    }

    /** Replaces the clock, which gives nanoseconds since the epoch. Redis keeps its own time. */
    public Builder clock(LongSupplier nanos) {
      this.clock = requireNonNull(nanos);
      return this;
    }

    /** Returns the settings so far. */
    public RateLimitConfig build() {
      return new RateLimitConfig(this);
    }

    private Builder function(String name, Function<Request, ?> function) {
      settings.remove(name);
      functions.put(name, requireNonNull(function, name));
      return this;
    }
  }

  /** Collects one rule's settings. A rule with a function runs after authentication. */
  public static final class Rule {
    private final Builder builder;
    private final String prefix;

    private Rule(Builder builder, String prefix) {
      this.builder = builder;
      this.prefix = prefix;
    }

    /** Sets any rule setting by its name, such as {@code refund} or {@code lockout}. */
    public Rule set(String name, String value) {
      builder.set(prefix + name, value);
      return this;
    }

    /** Sets the limit, such as {@code 10/s burst 20, 1000/h}. */
    public Rule limit(String limit) {
      return set("limit", limit);
    }

    /** Sets a plan's limit, which may be {@code unlimited}. */
    public Rule limit(String plan, String limit) {
      return set("limit." + plan, limit);
    }

    /** Chooses the algorithm. */
    public Rule algorithm(Algorithm algorithm) {
      return set("algorithm", algorithm.name());
    }

    /** Sets the paths that the rule applies to. */
    public Rule path(String... patterns) {
      return set("path", list(patterns));
    }

    /** Cuts a sliding window into so many slices. */
    public Rule slices(int slices) {
      return set("slices", "" + slices);
    }

    /** Sets the paths that the rule leaves alone. */
    public Rule exclude(String... patterns) {
      return set("exclude", list(patterns));
    }

    /** Sets the methods that the rule applies to. */
    public Rule methods(String... methods) {
      return set("methods", list(methods));
    }

    /** Applies the rule only when a condition holds, such as {@code ip is 192.0.2.0/24}. */
    public Rule when(String condition) {
      return set("when", condition);
    }

    /** Lifts the rule when a condition holds, such as {@code role is staff}. */
    public Rule unless(String condition) {
      return set("unless", condition);
    }

    /** Says where a client's own limits are, such as {@code attribute:limits}. */
    public Rule limitFrom(String source) {
      return set("limit-from", source);
    }

    /** Computes a client's own limits. Where they are null or wrong, its plan applies. */
    public Rule limitFrom(Function<Request, @Nullable String> limits) {
      builder.function(prefix + "limit-from", limits);
      return this;
    }

    /** Says where the true cost is when the response ends, such as {@code attribute:tokens}. */
    public Rule finalCost(String source) {
      return set("final-cost", source);
    }

    /** Keeps a charge that would be refunded, if a condition holds at the end. */
    public Rule refundUnless(String condition) {
      return set("refund-unless", condition);
    }

    /** Sets the statuses whose charge is given back, such as {@code 5xx} or {@code 304}. */
    public Rule refund(String... statuses) {
      return set("refund", list(statuses));
    }

    /** Keeps a key that reached the limit refused for so long. */
    public Rule lockout(Duration length) {
      return set("lockout", text(length));
    }

    /** Names the addresses and ranges that the rule skips. */
    public Rule exempt(String... ranges) {
      return set("exempt", list(ranges));
    }

    /** Chooses the limit headers. With none, only {@code Retry-After} is sent. */
    public Rule headers(HeaderStyle... styles) {
      return set("headers", styles.length == 0 ? "none" : list(styles));
    }

    /** Caps the new keys that one public address may bring at a time; 0 lifts the cap. */
    public Rule keysPerAddress(int keys) {
      return set("keys-per-address", keys == 0 ? "unlimited" : "" + keys);
    }

    /** Makes the rule count, but refuse nothing. */
    public Rule dryRun(boolean dryRun) {
      return set("mode", dryRun ? "dry-run" : "enforce");
    }

    /** Chooses what a request gets while Redis is away. */
    public Rule onStoreFailure(OnStoreFailure choice) {
      return set("on-store-failure", choice.name());
    }

    /** Sets a refusal's status. */
    public Rule refusalStatus(int status) {
      return set("refusal.status", "" + status);
    }

    /** Sets a refusal's body, in which {@code {retry-after}} and {@code {rule}} are filled in. */
    public Rule refusalBody(String text) {
      return set("refusal.body", text);
    }

    /** Sets that body's media type. */
    public Rule refusalContentType(String type) {
      return set("refusal.content-type", type);
    }

    /** Leaves a refusal's body to the application's error page. */
    public Rule refusalErrorPage(boolean use) {
      return set("refusal.error-page", "" + use);
    }

    /** Sets the key, such as {@code header:X-Api-Key}. */
    public Rule key(String key) {
      return set("key", key);
    }

    /** Computes the key. Where it is null or blank, or throws, the client's address stands in. */
    public Rule key(Function<Request, @Nullable String> key) {
      builder.function(prefix + "key", key);
      return this;
    }

    /** Says where to read the plan, such as {@code attribute:plan}. */
    public Rule plan(String source) {
      return set("plan", source);
    }

    /** Computes the plan. Where it is null or unknown, or throws, the plain limit applies. */
    public Rule plan(Function<Request, @Nullable String> plan) {
      builder.function(prefix + "plan", plan);
      return this;
    }

    /** Sets the cost, such as {@code 1, /export:20} or {@code attribute:cost}. */
    public Rule cost(String cost) {
      return set("cost", cost);
    }

    /** Computes the cost. Below 0, or where it throws, it is 1; above 10^12 it never fits. */
    public Rule cost(ToLongFunction<Request> cost) {
      builder.function(prefix + "cost", new CostFunction(cost));
      return this;
    }
  }

  /** Equal to another only if it wraps the same function, which a method reference would hide. */
  private record CostFunction(ToLongFunction<Request> cost) implements Function<Request, Long> {
    @Override
    public Long apply(Request request) {
      return cost.applyAsLong(request);
    }
  }
}
