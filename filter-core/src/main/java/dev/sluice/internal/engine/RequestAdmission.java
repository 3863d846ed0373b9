package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.Decision;
import dev.sluice.Refusal;
import dev.sluice.RequestLimits;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.UnreadableRequest;
import dev.sluice.spi.Admission;
import dev.sluice.spi.Charge;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Stage;
import dev.sluice.spi.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One request's dealings with Sluice, across every adapter, dispatch and stage that sees it.
///
/// The server hands a request from thread to thread, so checks need no lock. The application's own
/// charges can race with the end of the request, so those two take one.
final class RequestAdmission implements Admission {
  private static final Verdict PROCEED = new Verdict.Proceed();

  private final ServerResponse response;
  private final LimitHeaders headers;
  // The rulebooks of the other engines that it has met: a reload must not come between stages.
  private List<Rulebook> met = List.of();
  private Rulebook rulebook;
  private ClientRequest request;

  private @Nullable RuleCharge lastStage;
  // The counts that the stages before the last have charged: a rule charges a request once.
  private @Nullable Set<Object> charged;
  private @Nullable List<RuleCharge> unsettled;
  private @Nullable FileRequest file;
  private int unfinished = 1;
  private boolean refused;
  private boolean clientLeft;

  RequestAdmission(Rulebook rulebook, ServerRequest request, ServerResponse response) {
    this.rulebook = rulebook;
    this.request = rulebook.view(request);
    this.response = response;
    this.headers = new LimitHeaders(response);
  }

  static Admission of(Rulebook current, ServerRequest request, ServerResponse response) {
    if (request.attribute(ATTRIBUTE) instanceof RequestAdmission carried) {
      carried.enter(current, request);
      return carried;
    }
    RequestAdmission admission = new RequestAdmission(current, request, response);
    request.setAttribute(ATTRIBUTE, admission);
    return admission;
  }

  private synchronized void enter(Rulebook current, ServerRequest view) {
    unfinished++;
    if (current.engine != rulebook.engine) {
      met = Stream.concat(met.stream(), Stream.of(rulebook)).toList();
      rulebook = asFirstMet(current);
    }
    request = rulebook.view(view);
  }

  /// The rulebook that an engine had when this request first met it.
  Rulebook asFirstMet(Rulebook current) {
    return current.engine == rulebook.engine
        ? rulebook
        : met.stream().filter(it -> it.engine == current.engine).findFirst().orElse(current);
  }

  @Override
  public Verdict check(Stage stage, List<DeclaredRule> declared) {
    RuleCharge first;
    try {
      first = refused ? null : chargesOf(stage, declared);
    } catch (UnreadableRequest e) {
      refused = true;
      return new Verdict.Refuse(Refusals.of(e));
    }
    RuleCharge deciding = first == null ? null : putStage(first);
    if (first == null || deciding == null) {
      return PROCEED;
    }
    return deciding.charge.allowed()
        ? new Turn(this, first, deciding)
        : new Verdict.Refuse(refuse(deciding, request));
  }

  /// Decides a stage, words no refusal, and returns the first charge. After a refusal charges are
  /// made, but not put.
  @Nullable RuleCharge rehearse(Stage stage) {
    RuleCharge first = chargesOf(stage, List.of());
    RuleCharge deciding = first == null || refused ? null : putStage(first);
    refused |= deciding != null && !deciding.charge.allowed();
    return first;
  }

  /// Puts a stage's charges, and warns of what they show of a wrong set-up.
  private @Nullable RuleCharge putStage(RuleCharge first) {
    if (first.rule.monitor.isSpotCheck()) {
      request.warnOfForgottenProxy();
    }
    RuleCharge deciding = put(first, request);
    for (RuleCharge each = first; each != null; each = each.next) {
      each.rule.watchKey(each.charge);
    }
    return deciding;
  }

  /// Finishes, and returns whether the outcome is that of a file that a rule may exclude.
  boolean finishRehearsal(Outcome outcome) {
    boolean wasFile = file != null && file.isAnswered(outcome, response);
    if (awaitsOutcome()) {
      settle(outcome);
    }
    return wasFile;
  }

  /// The first of the charges that are due at a stage, if any is.
  private @Nullable RuleCharge chargesOf(Stage stage, List<DeclaredRule> declared) {
    for (; lastStage != null; lastStage = lastStage.next) {
      charged = charged == null ? new HashSet<>(4) : charged;
      charged.add(lastStage.rule.count);
    }
    List<ActiveRule> rules = rulebook.reachedBy(request, declared);
    RuleCharge first = null;
    RuleCharge last = null;
    for (int i = 0; i < rules.size(); i++) {
      ActiveRule rule = rules.get(i);
      boolean due =
          (stage == Stage.AFTER_AUTH || !rule.needsApplication)
              && (charged == null || !charged.contains(rule.count));
      RuleCharge each = due ? chargeOf(rule) : null;
      if (each != null) {
        if (last == null) {
          first = each;
        } else {
          last.next = each;
        }
        last = each;
      }
    }
    lastStage = first;
    return first;
  }

  /// What the request owes a rule that it has reached, if anything.
  private @Nullable RuleCharge chargeOf(ActiveRule rule) {
    try {
      if (rule.narrowed && rule.reasonToSkip(request) != null) {
        return null;
      }
      boolean asFile = rule.narrowed && rule.excludesAsFile(request);
      RuleCharge each = asFile && file().isTrusted() ? null : rule.chargeFor(request);
      if (each != null && (rule.expectsRefunds || asFile)) {
        each.charge.settleLater();
      }
      return each;
    } catch (UnreadableRequest e) {
      if (!rule.rule.dryRun() || e.bodyLost()) {
        throw e;
      }
      rule.monitor
          .log()
          .recurring(
              "rule " + rule.name + " would have refused a form that it cannot count",
              "status " + e.status());
      return null;
    }
  }

  private FileRequest file() {
    if (file == null) {
      file = new FileRequest(rulebook.engine.store.local, request.client().key(), request.path());
    }
    return file;
  }

  private @Nullable RuleCharge put(RuleCharge first, ClientRequest view) {
    RuleCharge deciding = Charging.put(first);
    boolean passed = deciding == null || deciding.charge.allowed();
    for (RuleCharge each = first; each != null; each = each.next) {
      if (each.awaitsOutcome()) {
        unsettled = unsettled == null ? new ArrayList<>(2) : unsettled;
        unsettled.add(each);
      }
      if (passed || each == deciding) {
        headers.consider(each, view);
      }
    }
    headers.write();
    return deciding;
  }

  /// Runs the application's own work on the request, unless that has ended and may be recycled.
  synchronized <T> Optional<T> ifOpen(Supplier<T> work) {
    return unfinished > 0 ? Optional.of(work.get()) : Optional.empty();
  }

  /// Puts a charge that the application made, and returns whether it is refused or must wait. Call
  /// it only through [#ifOpen].
  boolean putForApplication(RuleCharge each) {
    ClientRequest view = requireNonNull(each.request);
    // The wait may outlast the request, which by then must have found its client.
    var _ = view.client();
    // Under a lockout the application may yet refund it by hand, as after a good login.
    if (each.rule.expectsRefunds || each.charge.policy().lockoutNanos() > 0) {
      each.charge.settleLater();
    }
    return put(each, view) != null;
  }

  @Override
  public synchronized void finish(Outcome outcome) {
    clientLeft |= outcome.equals(Outcome.CLIENT_LEFT);
    if (--unfinished == 0 && awaitsOutcome()) {
      settle(clientLeft ? Outcome.CLIENT_LEFT : outcome);
    }
    headers.restore();
  }

  private void settle(Outcome outcome) {
    List<RuleCharge> charges = requireNonNullElse(unsettled, List.of());
    FileRequest asked = file;
    unsettled = null;
    file = null;
    try {
      boolean wasFile = asked != null && !refused && asked.judge(outcome, response);
      charges.forEach(each -> each.settle(outcome, response, wasFile));
    } finally {
      // A place that leaked would refuse its client for ever.
      charges.forEach(RuleCharge::leave);
    }
  }

  @Override
  public boolean awaitsOutcome() {
    return unsettled != null || file != null;
  }

  @Override
  public RequestLimits limits(ServerRequest view) {
    return new InRequestLimits(this, rulebook, view);
  }

  Optional<Decision> tightest() {
    return Optional.ofNullable(headers.tightest());
  }

  @Override
  public Refusal refuse(ServerRequest view, Decision decision) {
    if (!(decision instanceof Charge charge) || charge.allowed()) {
      throw new IllegalArgumentException(
          "only a decision that a rule refused can be sent as a refusal");
    }
    ActiveRule rule = new AppLimits(this::rulebooks).find(charge.rule());
    return refuse(new RuleCharge(rule, rule.plans.plain(), charge, null), rule.rulebook.view(view));
  }

  /// The application's rulebooks, as this request knows them.
  List<Rulebook> rulebooks() {
    return rulebook.engine.application.rulebooks().stream().map(this::asFirstMet).toList();
  }

  private Refusal refuse(RuleCharge each, ClientRequest view) {
    refused = true;
    Rulebook own = each.rule.rulebook;
    Refusal refusal = each.rule.refusals.of(each.charge, view, own);
    // An outage is no reason for fail2ban to ban anyone.
    if (own.configuration.logRefusals && !each.charge.unavailable()) {
      own.engine.refusalLines.write(each.charge, refusal.status(), view);
    }
    headers.showRefusal(each, refusal, view);
    return refusal;
  }

  private record Turn(RequestAdmission admission, RuleCharge first, RuleCharge latest)
      implements Verdict.Wait {
    @Override
    public Duration delay() {
      return latest.charge.delay();
    }

    @Override
    public boolean await() {
      return Charging.await(first, latest);
    }

    @Override
    public Refusal refusal() {
      return admission.refuse(latest, requireNonNull(latest.request));
    }
  }
}
