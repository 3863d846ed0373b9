package dev.sluice.internal.engine;

import dev.sluice.RateLimitConfig;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Stage;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// An engine that is never opened, on a store of its own.
public final class EngineRehearsal implements Rehearsal {
  private static final Map<String, String> ENFORCED_UNSEEN =
      Map.of("mode", "enforce", "headers", "none", "log-refusals", "false");

  private final Deployment deployment;
  private final byte[] fileBytes;
  private final SharedEngine engine;
  private final boolean hasLateRules;
  private long now;

  private EngineRehearsal(
      Deployment deployment, Sources sources, byte[] fileBytes, Configuration configuration) {
    StoreSettings configured = configuration.store;
    SharedStore store =
        new SharedStore(
            new StoreSettings(
                StoreSettings.MEMORY, "", configured.timeout(), configured.maxBytes(), () -> now),
            MemoryStore.forRehearsal(configured.maxBytes(), () -> now));
    this.deployment = deployment;
    this.fileBytes = fileBytes;
    this.engine = new SharedEngine(new Application(), deployment, sources, configuration, store);
    this.hasLateRules = configuration.rules.values().stream().anyMatch(Rule::needsApplication);
  }

  public static Rehearsal of(Deployment deployment) {
    Sources sources = new Sources(deployment, RateLimitConfig.builder().build());
    ConfigFile file = sources.file();
    byte[] bytes = file == null ? new byte[0] : file.read();
    return new EngineRehearsal(deployment, sources, bytes, sources.read(bytes));
  }

  @Override
  public Rehearsal enforcing(Set<String> rules) {
    Configuration configuration = engine.sources.read(fileBytes, ENFORCED_UNSEEN);
    configuration.rules.keySet().retainAll(rules);
    return new EngineRehearsal(deployment, engine.sources, fileBytes, configuration);
  }

  @Override
  public List<RuleOutline> rules() {
    return engine.rulebook().all().stream().map(EngineRehearsal::outline).toList();
  }

  private static RuleOutline outline(ActiveRule active) {
    Rule rule = active.rule;
    Map<String, Allowance> allowances = active.plans.all();
    Map<String, List<Limit>> plans = new LinkedHashMap<>();
    allowances.forEach((plan, allowance) -> plans.put(plan, allowance.timedLimits()));
    return new RuleOutline(
        rule.name(),
        rule.scope().paths().stream().map(String::valueOf).toList(),
        active.plans.toString(),
        rule.counting().keys().toString(),
        rule.dryRun(),
        plans,
        Duration.ofNanos(active.plans.reader().lockoutNanos()),
        active.plans.reader().slices(),
        active.plans.reader().zone(),
        allowances.values().stream().anyMatch(it -> it.atOnce() != null && it.atOnce().count() > 0),
        rule.scope().exclude().stream().anyMatch(pattern -> pattern.extension() != null),
        Stream.concat(rule.extractors().stream(), rule.counting().settlement().extractors())
            .map(String::valueOf)
            .collect(Collectors.toCollection(TreeSet::new)));
  }

  @Override
  public RateLimitsMXBean management() {
    return engine.management;
  }

  @Override
  public String clientOf(ServerRequest request) {
    return engine.rulebook().view(request).clientAddress();
  }

  @Override
  public List<Finding> explain(ServerRequest request) {
    Rulebook rulebook = engine.rulebook();
    ClientRequest view = rulebook.view(request);
    List<ActiveRule> reached = rulebook.reachedBy(view, List.of());
    return Stream.concat(rulebook.all().stream(), reached.stream())
        .distinct()
        .map(rule -> finding(rule, view, reached.contains(rule)))
        .toList();
  }

  private static Finding finding(ActiveRule rule, ClientRequest request, boolean reached) {
    String paths = String.join(", ", outline(rule).paths());
    String skipped;
    if (reached) {
      skipped = Explanation.reasonToSkip(rule, request);
    } else if (request.isPreflight()) {
      skipped = "a CORS preflight meets only preflight-limit and blocks";
    } else {
      skipped = paths.isEmpty() ? "only annotations and code reach it" : "it is only for " + paths;
    }
    RuleCharge found = skipped == null ? rule.chargeFor(request) : null;
    if (found == null) {
      return new Finding(rule.name, false, skipped == null ? "the plan is unlimited" : skipped);
    }
    return new Finding(
        rule.name,
        true,
        "it is for %s; limit %s; %s"
            .formatted(
                paths.isEmpty() ? "CORS preflights" : paths,
                found.allowance,
                Explanation.terms(found)));
  }

  @Override
  public List<Step> play(
      long now, ServerRequest request, ServerResponse response, Outcome outcome) {
    this.now = now;
    RequestAdmission admission = new RequestAdmission(engine.rulebook(), request, response);
    RuleCharge early = admission.rehearse(Stage.BEFORE_AUTH);
    RuleCharge late = hasLateRules ? admission.rehearse(Stage.AFTER_AUTH) : null;
    boolean wasFile = admission.finishRehearsal(outcome);
    // Most requests meet one rule, and a replay is quicker without a growing list for them.
    if (early != null && early.next == null && late == null) {
      return List.of(step(early, outcome, response, wasFile));
    }
    List<Step> steps = new ArrayList<>();
    for (RuleCharge stage : new RuleCharge[] {early, late}) {
      for (RuleCharge each = stage; each != null; each = each.next) {
        steps.add(step(each, outcome, response, wasFile));
      }
    }
    return steps;
  }

  private Step step(RuleCharge each, Outcome outcome, ServerResponse response, boolean wasFile) {
    long clientHash = engine.store.local.keyHash().of(each.charge) | 1;
    return new Step(each.charge, clientHash, each.isRefunded(outcome, response, wasFile));
  }
}
