package dev.sluice.internal.engine;

import dev.sluice.HeaderStyle;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Monitor;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.Condition;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.PathIndex;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.internal.rule.Plans;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A rule in force: it knows which requests it covers, where it counts, and what each must pay.
final class ActiveRule {
  final Rulebook rulebook;
  final Rule rule;
  final String name;
  final Plans plans;
  final Allowance unlimited;
  final Store store;
  final Monitor monitor;
  final Tally tally;

  /// Equal for rules that are one count, though they be of different engines.
  final Object count;

  final Refusals refusals;
  final boolean needsApplication;
  final boolean narrowed;
  final boolean readsOutcome;

  /// Whether the store must know of charges that may yet be refunded. That costs a second call for
  /// each, which is not worth it where only errors are refunded and no lockout is at stake.
  final boolean expectsRefunds;

  final boolean showsXRateLimit;
  final boolean showsIetf;

  private final PathIndex<PathPattern> excluded = new PathIndex<>();
  private final PathIndex<PathPattern> excludedFiles = new PathIndex<>();
  private final Consumer<StoreException> onStoreFailure;
  private final boolean guardsKeys;

  ActiveRule(Rulebook rulebook, Rule rule, Store store) {
    this.rulebook = rulebook;
    this.monitor = rulebook.engine.monitor;
    this.rule = rule;
    this.name = rule.name();
    this.plans = rule.counting().plans();
    this.unlimited = plans.reader().read("unlimited");
    this.store = store;
    this.tally = monitor.tally(name);
    this.count = Map.entry(name, rulebook.engine.store.place);
    this.guardsKeys =
        rule.keysPerAddress() > 0
            && rule.counting().keys().parts().stream()
                .anyMatch(part -> part.origin() == Extractor.Origin.CLIENT);
    this.narrowed = rule.scope().isNarrowed();
    this.refusals = rulebook.refusalsIn(rule.refusal());
    this.needsApplication = rule.needsApplication();
    BitSet refunded = rule.counting().settlement().refunded();
    this.readsOutcome = !refunded.isEmpty() || rule.counting().settlement().finalCost() != null;
    this.expectsRefunds =
        !refunded.isEmpty() && (plans.reader().lockoutNanos() > 0 || refunded.nextSetBit(0) < 400);
    this.showsXRateLimit = rule.headers().contains(HeaderStyle.X_RATELIMIT);
    this.showsIetf = rule.headers().contains(HeaderStyle.IETF_10);
    this.onStoreFailure = failure -> monitor.storeFailed(rule.name(), failure);
    for (PathPattern pattern : rule.scope().exclude()) {
      (pattern.extension() == null ? excluded : excludedFiles).put(pattern, pattern);
    }
  }

  /// Why a request that reached the rule, by its path or an annotation, is not subject to it; or
  /// null if it is.
  @Nullable String reasonToSkip(ClientRequest request) {
    Set<String> methods = rule.scope().methods();
    if ((!methods.isEmpty() && !methods.contains(request.method().toUpperCase(Locale.ROOT)))
        || excluded.coversHoweverRouted(request)) {
      return "the method or path is excluded";
    }
    return reasonToSpare(request);
  }

  /// The same for a client, wherever its request goes.
  @Nullable String reasonToSpare(ClientRequest request) {
    Condition when = rule.scope().when();
    Condition unless = rule.scope().unless();
    if (request.isSurelyIn(rule.scope().exempt())) {
      return "the client is exempt";
    } else if (when != null && when.test(request, name) == Condition.Truth.NO) {
      return "its when does not hold";
    } else if (unless != null && unless.test(request, name) == Condition.Truth.YES) {
      return "its unless holds";
    }
    return null;
  }

  /// Whether the rule is a block that no credentials lift. A preflight carries none, so any other
  /// would shut out those whom it means to let in.
  boolean blocksPreflight(ClientRequest request) {
    Condition unless = rule.scope().unless();
    return plans.plain().refusesAll()
        && !needsApplication
        && plans.extractor() == null
        && (unless == null
            || unless.clauses().stream().allMatch(Condition.InRanges.class::isInstance))
        && !excludedFiles.coversHoweverRouted(request);
  }

  /// Whether one client may have another allowance than the next.
  boolean isPersonal() {
    Rule.Scope scope = rule.scope();
    return !scope.exempt().isEmpty()
        || Stream.of(plans.extractor(), plans.ownLimits(), scope.when(), scope.unless())
            .anyMatch(Objects::nonNull);
  }

  /// Whether the rule leaves this request alone if it really is for a file.
  boolean excludesAsFile(ClientRequest request) {
    return excludedFiles.coversHoweverRouted(request)
        && (request.method().equals("GET") || request.method().equals("HEAD"));
  }

  /// The client's own limits or, where it has none that are right, its plan's.
  Allowance allowanceOf(ClientRequest request) {
    String text = plans.ownLimitsOf(request);
    Allowance own = text == null ? null : rulebook.ownLimits.read(plans.reader(), text);
    return own != null ? own : plans.of(request);
  }

  /// What a request must pay, or null if it is unlimited.
  @Nullable RuleCharge chargeFor(ClientRequest request) {
    Allowance allowance = allowanceOf(request);
    if (allowance.isUnlimited()) {
      return null;
    }
    Keys keys = rule.counting().keys();
    Key key = keys.of(request, name);
    RuleCharge each = charge(allowance, key, rule.counting().costs().of(request, name), request);
    if (guardsKeys && keys.isInventable(key.kind())) {
      each.charge.guard(rule.keysPerAddress(), request::publicClient);
    }
    return each;
  }

  RuleCharge charge(Allowance allowance, Key key, long cost, @Nullable ClientRequest request) {
    return new RuleCharge(
        this, allowance, new Charge(allowance.policy(), key, cost, onStoreFailure), request);
  }

  /// Gives a charge the time, in case no store does.
  void stamp(Charge charge) {
    charge.markDecided(rulebook.engine.store.local.wall());
  }

  /// Warns if an address had to stand in for a key, or if none of the first requests had a key.
  void watchKey(Charge charge) {
    Keys keys = rule.counting().keys();
    Log log = monitor.log();
    if (charge.addressStoodIn()) {
      if (!log.hasWarnedOf(name)) {
        log.warnOnce(
            name,
            "rule %s counts further new keys from %s by that address, which has brought %s; if it is a gateway for many, raise keys-per-address"
                .formatted(name, charge.client(), rule.keysPerAddress()));
      }
    } else if (tally.isWatchingKeys()
        && tally.isKeyNeverThere(keys.isComplete(charge.key().kind()))) {
      log.warn(
          "rule %s found no %s in its first 1,000 requests, and counted them by address; check its name, and that the filter runs after whatever sets it"
              .formatted(name, keys));
    }
  }

  /// The keys that an application's plain values may mean, with the one to charge first.
  List<Key> keysOf(String... values) {
    return rule.counting().keys().given(List.of(values), rulebook.configuration.proxies);
  }
}
