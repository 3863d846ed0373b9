package dev.sluice.internal.engine;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.internal.net.Client;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.UnreadableRequest;
import dev.sluice.spi.Key;
import dev.sluice.spi.ServerRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/// The application's rules within one request, whose plan and exemptions they follow. The
/// application may keep this object past the response, so it notes both while it can.
final class InRequestLimits extends AppLimits implements RequestLimits {
  private final RequestAdmission admission;
  private final ServerRequest request;
  private final Client client;
  private final Map<String, Allowance> lastKnown = new ConcurrentHashMap<>();

  InRequestLimits(RequestAdmission admission, Rulebook rulebook, ServerRequest request) {
    super(admission::rulebooks);
    this.admission = admission;
    this.request = request;
    this.client = rulebook.view(request).client();
    admission.rulebooks().forEach(each -> each.personal().forEach(this::allowanceOf));
  }

  @Override
  Allowance allowanceOf(ActiveRule rule) {
    return admission
        .ifOpen(() -> read(rule))
        .orElseGet(() -> lastKnown.getOrDefault(rule.name, rule.plans.plain()));
  }

  private Allowance read(ActiveRule rule) {
    ClientRequest view = rule.rulebook.view(request);
    Allowance allowance;
    try {
      allowance = rule.reasonToSpare(view) == null ? rule.allowanceOf(view) : rule.unlimited;
    } catch (UnreadableRequest _) {
      // The request has passed, so there is nothing left to refuse.
      allowance = rule.plans.plain();
    }
    lastKnown.put(rule.name, allowance);
    return allowance;
  }

  @Override
  Decision take(ActiveRule rule, Allowance allowance, Key key, long cost) {
    RuleCharge each = rule.charge(allowance, key, cost, rule.rulebook.view(request));
    return admission
        .ifOpen(() -> admission.putForApplication(each))
        .map(decides -> awaitTurn(each, decides))
        .orElseGet(() -> super.take(rule, allowance, key, cost));
  }

  @Override
  public Optional<Decision> decision() {
    return admission.tightest();
  }

  @Override
  public String clientAddress() {
    return client.address().toString();
  }
}
