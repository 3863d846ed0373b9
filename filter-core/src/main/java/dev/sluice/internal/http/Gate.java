package dev.sluice.internal.http;

import dev.sluice.Refusal;
import dev.sluice.Request;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Declaration;
import dev.sluice.internal.config.Responses;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Monitor;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.net.Client;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.Subject;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies one configuration to requests. A reload puts a new gate in its place. */
public final class Gate {
  private final Configuration configuration;
  private final Site site;
  private final Map<String, Rule> declared = new ConcurrentHashMap<>();

  final LimitHeaders limitHeaders = new LimitHeaders();
  final Refusals refusals;

  public Gate(Configuration configuration, Site site) {
    this.configuration = configuration;
    this.site = site;
    this.refusals = new Refusals(configuration.responses());
  }

  public Configuration configuration() {
    return configuration;
  }

  /**
   * The rule that an annotation means here.
   *
   * @throws dev.sluice.ConfigurationException if it is wrong
   */
  public Rule declare(Declaration declaration) {
    Rule known = declared.get(declaration.name());
    return known != null
        ? known
        : declared.computeIfAbsent(declaration.name(), name -> configuration.declared(declaration));
  }

  /** The configured and the declared rules. */
  public List<Rule> rules() {
    Stream<Rule> annotated = declared.values().stream().sorted(Comparator.comparing(Rule::name));
    return Stream.concat(configuration.rules().all().stream(), annotated).distinct().toList();
  }

  @Nullable Rule named(String name) {
    Rule configured = configuration.rules().named(name);
    return configured != null ? configured : declared.get(name);
  }

  /**
   * Makes one pass over a request: charges the rules that apply, writes the headers, and waits for
   * a leaky bucket's turn.
   *
   * @param annotated the resource's own rules, each once
   * @return the refusal to send, whose headers have been written; or null to go on
   */
  public @Nullable Refusal admit(
      Visit visit, Exchange request, Stage stage, List<Declaration> annotated) {
    request.seeThrough(configuration.proxies());
    boolean preflight = request.isPreflight();
    List<RuleCharge> charges = new ArrayList<>(2);
    for (Rule rule :
        preflight ? List.of(configuration.preflight()) : reachedBy(request, annotated)) {
      if ((preflight || stage.includes(rule))
          && !visit.hasCharged(this, rule)
          && rule.scope().covers(request)) {
        RuleCharge charge = chargeOf(rule, request, monitor().tally(rule.name()));
        if (charge != null) {
          charges.add(charge);
        }
      }
    }
    if (charges.isEmpty()) {
      return null;
    }
    warnOfForgottenProxy(request);
    RuleCharge refusal = settle(charges, preflight ? site.local() : site.store(), visit, request);
    visit.remember(charges);
    return refusal == null ? null : visit.refuse(refusal.it, request);
  }

  List<Rule> reachedBy(Subject request, List<Declaration> annotated) {
    List<Rule> byPath = configuration.rules().reachedBy(request);
    if (annotated.isEmpty()) {
      return byPath;
    }
    List<Rule> rules = new ArrayList<>(byPath);
    annotated.forEach(declaration -> rules.add(declare(declaration)));
    return rules;
  }

  /** The charge for a request, or null if its plan is unlimited. */
  @Nullable RuleCharge chargeOf(Rule rule, Subject request, Tally tally) {
    Log log = monitor().log();
    Policy policy = rule.plans().of(request, log);
    if (policy == null) {
      return null;
    }
    return new RuleCharge(
        this, rule, tally, policy, rule.keyOf(request, log, tally), rule.costOf(request, log));
  }

  /**
   * Puts charges to a store, shows the result to the request if there is one, and waits for the
   * longest turn. Returns the refusal with the longest wait, or null.
   */
  @Nullable RuleCharge settle(
      List<RuleCharge> charges, Store store, @Nullable Visit visit, @Nullable Request request) {
    boolean paced = false;
    for (RuleCharge charge : charges) {
      paced |= charge.it.policy().paces() && !charge.it.policy().dryRun();
    }
    // The place comes first, because a turn cannot be given back.
    boolean placed = paced && site.waitingRoom().enter(configuration.maxWaiting());
    try {
      for (RuleCharge charge : charges) {
        charge.it.limitDelay(
            placed || charge.it.policy().dryRun() ? Configuration.MAX_DELAY_NANOS : 0);
        if (visit != null && charge.source.hasRefunds()) {
          charge.it.settleLater();
        }
      }
      store.charge(charges.stream().map(charge -> charge.it).toList());
      RuleCharge refusal = null;
      long delayNanos = 0;
      for (RuleCharge charge : charges) {
        if (!charge.it.allowed() && charge.isTighterThan(refusal)) {
          refusal = charge;
        } else if (!charge.it.policy().dryRun()) {
          delayNanos = Math.max(delayNanos, charge.it.delayNanos());
        }
      }
      for (RuleCharge charge : charges) {
        charge.report(refusal == null);
      }
      if (visit != null && request != null) {
        visit.show(refusal == null ? charges : List.of(refusal), request);
      }
      if (refusal == null && delayNanos > 0) {
        WaitingRoom.await(delayNanos);
      }
      return refusal;
    } finally {
      if (placed) {
        site.waitingRoom().leave();
      }
    }
  }

  private void warnOfForgottenProxy(Exchange request) {
    Client client = request.knownClient();
    if (client != null
        && !site.proxyWarned().get()
        && client.isUntrustedPrivatePeer()
        && request.isForwarded()
        && site.proxyWarned().compareAndSet(false, true)) {
      monitor()
          .log()
          .warn(
              client.address()
                  + " sends forwarding headers but is not in trusted-proxies, so all its clients share one allowance; if it is your proxy, add it");
    }
  }

  @SuppressWarnings("ReferenceEquality") // A site is one object for all its life.
  boolean sharesSiteWith(Gate other) {
    return site == other.site;
  }

  Site site() {
    return site;
  }

  Monitor monitor() {
    return site.monitor();
  }

  Responses responses() {
    return configuration.responses();
  }
}
