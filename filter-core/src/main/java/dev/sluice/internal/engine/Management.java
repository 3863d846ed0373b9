package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.RateLimitListener.Outcome;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.store.Census;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Key;
import dev.sluice.spi.StoreException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import org.jspecify.annotations.Nullable;

/** An engine's MBean. It throws only the JDK's exceptions, which a remote console can load. */
final class Management extends StandardMBean implements RateLimitsMXBean {
  private static final Census.Share NO_SHARE = new Census.Share(0, 0);

  private final SharedEngine engine;
  private final AppLimits limits;

  Management(SharedEngine engine) {
    super(RateLimitsMXBean.class, true);
    this.engine = engine;

    this.limits = new AppLimits(() -> List.of(engine.rulebook()));
  }

  /** Registers this bean, and returns what removes it. */
  Runnable register(Deployment deployment) {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    String base =
        "dev.sluice:type=RateLimits,application="
            + quoted(deployment.application())
            + ",name="
            + quoted(deployment.name());
    for (int instance = 1; ; instance++) {
      try {
        ObjectName name = new ObjectName(instance == 1 ? base : base + ",instance=" + instance);
        server.registerMBean(this, name);
        return () -> unregister(server, name);
      } catch (InstanceAlreadyExistsException e) {
        // Another host, or another version of this application, has the name: try the next.
      } catch (JMException e) {
        throw new IllegalStateException("Sluice could not register its MBean; set jmx = false", e);
      }
    }
  }

  private void unregister(MBeanServer server, ObjectName name) {
    try {
      server.unregisterMBean(name);
    } catch (JMException e) {
      engine.monitor.log().warn("could not remove the MBean " + name + ": " + e);
    }
  }

  private static String quoted(String value) {
    return value.matches("[\\w./-]++") ? value : ObjectName.quote(value);
  }

  @Override
  protected String getParameterName(
      MBeanOperationInfo operation, MBeanParameterInfo parameter, int at) {
    return switch (operation.getName()) {
      case "explain" -> List.of("method", "path", "address", "headers").get(at);
      case "ban" -> List.of("rule", "key", "duration").get(at);
      default -> List.of("rule", "key", "plan").get(at);
    };
  }

  @Override
  public List<RuleCounts> getRules() {
    Map<String, Census.Share> census = engine.store.local.census();
    List<RuleCounts> counts = new ArrayList<>();
    for (ActiveRule rule : engine.rulebook().all()) {
      Tally tally = rule.tally;
      Census.Share share = census.getOrDefault(rule.name, NO_SHARE);
      counts.add(
          new RuleCounts(
              rule.name,
              tally.count(Outcome.ALLOWED),
              tally.count(Outcome.DELAYED),
              tally.count(Outcome.REFUSED),
              tally.count(Outcome.WOULD_REFUSE),
              share.liveKeys(),
              share.evictions(),
              tally.storeFailures()));
    }
    return counts;
  }

  @Override
  public List<RefusedClient> getMostRefused() {
    return engine.monitor.mostRefused().entries().stream()
        .map(entry -> new RefusedClient(entry.rule(), entry.client(), entry.refusals()))
        .toList();
  }

  @Override
  public String getConfiguration() {
    return engine.rulebook().configuration.toString();
  }

  @Override
  public long getMemoryBytes() {
    return engine.store.local.bytes();
  }

  @Override
  public boolean isStoreReachable() {
    // Any policy will do, and this one is always there.
    Allowance any = engine.rulebook().configuration.preflight.counting().plans().plain();
    Charge question = new Charge(any.policy(), new Key(Key.GIVEN, "health"), 1);
    engine.store.main.look(question);
    return !question.degraded();
  }

  @Override
  public String look(String rule, String key) {
    StringJoiner lines = new StringJoiner("\n");
    limits
        .find(rule)
        .plans
        .all()
        .forEach((plan, allowance) -> {
          if (plan.isEmpty() || !allowance.isUnlimited()) {
            lines.add(
                limits.onPlan(plan).look(rule, parts(key))
                    + (plan.isEmpty() ? "" : " on plan " + plan));
          }
        });
    return lines.toString();
  }

  @Override
  public List<LimitUsage> usage(String rule, String key, @Nullable String plan) {
    String asked = requireNonNullElse(plan, "").strip();
    Map<String, Allowance> plans = limits.find(rule).plans.all();
    boolean ownLimits = asked.matches("(?s)\\d.*");
    if (!ownLimits && !plans.containsKey(asked.toLowerCase(Locale.ROOT))) {
      throw new IllegalArgumentException(
          "the rule has no such plan; give limits such as 100/min, or one of "
              + plans.keySet().stream().skip(1).toList());
    }
    return (ownLimits && !plans.containsKey(asked)
            ? limits.withLimits(asked)
            : limits.onPlan(asked))
        .usage(rule, parts(key)).stream()
            .map(it ->
                new LimitUsage(
                    it.limit(),
                    it.count(),
                    it.used(),
                    it.remaining(),
                    Durations.ceilSeconds(it.resetAfter().toNanos())))
            .toList();
  }

  @Override
  public void ban(String rule, String key, String duration) {
    try {
      limits.ban(rule, Duration.ofNanos(Durations.parseNanos(duration)), parts(key));
    } catch (StoreException e) {
      throw new IllegalStateException("the key was not banned: " + e.getMessage());
    }
  }

  @Override
  public boolean reset(String rule, String key) {
    try {
      return limits.reset(rule, parts(key));
    } catch (StoreException e) {
      throw new IllegalStateException("the key was not reset: " + e.getMessage());
    }
  }

  @Override
  public String reload() {
    return engine.reload();
  }

  @Override
  public String explain(String method, String path, String address, @Nullable String headers) {
    return Explanation.of(engine.rulebook(), method, path, address, headers == null ? "" : headers);
  }

  private static String[] parts(@Nullable String key) {
    return key == null || key.isBlank() ? new String[0] : key.split(" \\+ ", -1);
  }
}
