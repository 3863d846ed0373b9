package dev.sluice;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Settings given in code, for a filter or a feature. They have the names and values of a properties
 * file, and are checked with the rest when the application starts.
 *
 * <pre>{@code
 * RateLimitConfig.builder()
 *     .set("trusted-proxies", "10.0.0.0/8")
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

  private RateLimitConfig(Builder builder) {
    this.settings = Collections.unmodifiableMap(new LinkedHashMap<>(builder.settings));
    this.functions = Collections.unmodifiableMap(new LinkedHashMap<>(builder.functions));
    this.listeners = List.copyOf(builder.listeners);
    this.refusalWriter = builder.refusalWriter;
    this.clock = builder.clock;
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

  /** The clock, if one was given. */
  public @Nullable LongSupplier clock() {
    return clock;
  }

  /** Collects settings. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final Map<String, Function<Request, ?>> functions = new LinkedHashMap<>();
    private final List<RateLimitListener> listeners = new ArrayList<>();
    private @Nullable RefusalWriter refusalWriter;
    private @Nullable LongSupplier clock;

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
      settings.accept(new Rule(this, "rule." + name + "."));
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
      return set("path", String.join(",", patterns));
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

    /** Computes the plan. Where it is null or unknown, or throws, the plain limit applies. */
    public Rule plan(Function<Request, @Nullable String> plan) {
      builder.function(prefix + "plan", plan);
      return this;
    }

    /** Computes the cost. Below 1, or where it throws, it is 1; above 1,000,000 it never fits. */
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
