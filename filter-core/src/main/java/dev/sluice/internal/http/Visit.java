package dev.sluice.internal.http;

import dev.sluice.Decision;
import dev.sluice.Refusal;
import dev.sluice.Request;
import dev.sluice.RequestLimits;
import dev.sluice.internal.rule.HeaderStyle;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Charge;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Sluice knows of one request, across every filter, dispatch and stage that sees it. It lives
 * in a request attribute, and the container hands it from thread to thread.
 */
public final class Visit {
  private static final String ATTRIBUTE = "dev.sluice.visit";

  // Beyond so many charges, a set is quicker to ask than a list.
  private static final int FEW = 8;

  private record Counter(Object counts, String rule) {}

  // The first stage's: writing every header to one place is what keeps each to one value.
  private final Reply reply;
  private final Gate firstGate;
  private List<Gate> laterGates = List.of();

  private List<RuleCharge> charged = List.of();
  private @Nullable Set<Counter> chargedIndex;
  private @Nullable List<RuleCharge> unsettled;

  private @Nullable RuleCharge tightest;
  private @Nullable RuleCharge inXRateLimit;
  private @Nullable RuleCharge inIetf;
  private boolean exposed;
  private boolean refused;
  private boolean settledElsewhere;
  private int depth;

  private Visit(Reply reply, Gate gate) {
    this.reply = reply;
    this.firstGate = gate;
  }

  /** The request's visit, if a stage has seen it. */
  public static @Nullable Visit of(Request request) {
    return request.attribute(ATTRIBUTE) instanceof Visit visit ? visit : null;
  }

  /** Starts a request's visit, whose headers will all go to {@code reply}. */
  public static Visit start(Exchange request, Reply reply, Gate gate) {
    Visit visit = new Visit(reply, gate);
    request.setAttribute(ATTRIBUTE, visit);
    return visit;
  }

  /**
   * The gate that this request first met at a site, so that a reload cannot come between stages.
   */
  public Gate pin(Gate current) {
    if (firstGate.sharesSiteWith(current)) {
      return firstGate;
    }
    for (Gate gate : laterGates) {
      if (gate.sharesSiteWith(current)) {
        return gate;
      }
    }
    laterGates = Stream.concat(laterGates.stream(), Stream.of(current)).toList();
    return current;
  }

  /** The application's rules, within this request. */
  public RequestLimits limits(Exchange request) {
    return new VisitLimits(this, request);
  }

  /** Whether a refusal has been sent, so that its error page must pass. */
  public boolean isRefused() {
    return refused;
  }

  /** Notes that a filter passes the request on. */
  public void descend() {
    depth++;
  }

  /** Notes that the request came back to a filter, and returns whether that is the outermost. */
  public boolean ascend() {
    return --depth == 0;
  }

  /** Whether a charge waits for the response's status. */
  public boolean isUnsettled() {
    return unsettled != null;
  }

  /** Notes that a listener will settle, because the response outlasts this dispatch. */
  public void settleElsewhere() {
    settledElsewhere = true;
  }

  public boolean isSettledElsewhere() {
    return settledElsewhere;
  }

  /**
   * Refunds or keeps each waiting charge, by the status that was sent. Only the first call counts.
   */
  public void settle(int status) {
    for (RuleCharge charge : takeUnsettled()) {
      if (charge.source.refunds(status)) {
        charge.it.refund();
      } else {
        charge.it.keep();
      }
    }
  }

  /** Keeps each waiting charge, because the client left before the response ended. */
  public void abandon() {
    takeUnsettled().forEach(charge -> charge.it.keep());
  }

  private synchronized List<RuleCharge> takeUnsettled() {
    List<RuleCharge> waiting = unsettled;
    unsettled = null;
    return waiting == null ? List.of() : waiting;
  }

  private synchronized void settleLater(RuleCharge charge) {
    if (unsettled == null) {
      unsettled = new ArrayList<>(2);
    }
    unsettled.add(charge);
  }

  /**
   * Writes the headers of the standard refusal, and returns it for the adapter to send.
   *
   * @throws IllegalArgumentException unless a rule of this application refused the decision
   */
  public Refusal refuse(Decision decision, Exchange request) {
    if (!(decision instanceof Charge made && made.onFailure() instanceof RuleCharge charge)
        || charge.it.allowed()) {
      throw new IllegalArgumentException(
          "only a decision that a rule refused can be sent as a refusal");
    }
    refused = true;
    request.seeThrough(charge.gate.configuration().proxies());
    show(List.of(charge), request);
    String origin = Cors.originOf(request, charge.gate.responses().corsOrigins());
    if (origin != null) {
      Cors.allow(origin, reply);
    }
    Refusal refusal = charge.gate.refusals.of(charge, request);
    refusal.headers().forEach(reply::setHeader);
    return refusal;
  }

  /** Takes in a stage's result: the headers describe the tightest limit of any stage. */
  void show(List<RuleCharge> charges, Request request) {
    RuleCharge xRateLimit = inXRateLimit;
    RuleCharge ietf = inIetf;
    for (RuleCharge charge : charges) {
      if (charge.it.settledLater() && charge.it.taken()) {
        settleLater(charge);
      }
      if (charge.isVisible()) {
        tightest = charge.isTighterThan(tightest) ? charge : tightest;
        if (charge.source.shows(HeaderStyle.X_RATELIMIT) && charge.isTighterThan(xRateLimit)) {
          xRateLimit = charge;
        }
        if (charge.source.shows(HeaderStyle.IETF_10) && charge.isTighterThan(ietf)) {
          ietf = charge;
        }
      }
      if (!exposed
          && !charge.it.policy().dryRun()
          && Cors.originOf(request, charge.gate.responses().corsOrigins()) != null) {
        exposed = true;
        Cors.exposeHeaders(reply);
      }
    }
    if (xRateLimit != null && xRateLimit != inXRateLimit) {
      inXRateLimit = xRateLimit;
      xRateLimit.gate.limitHeaders.writeXRateLimit(xRateLimit, reply);
    }
    if (ietf != null && ietf != inIetf) {
      inIetf = ietf;
      LimitHeaders.writeIetf(ietf, reply);
    }
  }

  /** Notes which rules have had their one charge. It takes the list over. */
  void remember(List<RuleCharge> charges) {
    if (!charged.isEmpty()) {
      charges.addAll(charged);
    }
    charged = charges;
    chargedIndex = null;
  }

  boolean hasCharged(Gate gate, Rule rule) {
    if (charged.size() > FEW) {
      if (chargedIndex == null) {
        chargedIndex =
            charged.stream()
                .map(c -> new Counter(c.gate.site().counts(), c.it.rule()))
                .collect(Collectors.toSet());
      }
      return chargedIndex.contains(new Counter(gate.site().counts(), rule.name()));
    }
    for (int i = 0; i < charged.size(); i++) {
      RuleCharge charge = charged.get(i);
      if (charge.it.rule().equals(rule.name())
          && charge.gate.site().counts().equals(gate.site().counts())) {
        return true;
      }
    }
    return false;
  }

  @Nullable Decision tightest() {
    return tightest == null ? null : tightest.it;
  }

  Gate firstGate() {
    return firstGate;
  }
}
