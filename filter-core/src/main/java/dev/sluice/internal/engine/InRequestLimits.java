package dev.sluice.internal.engine;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.internal.net.Client;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import dev.sluice.spi.ServerRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// The application's rules within one request, whose plan and exemption they follow. The
/// application may keep this object past the response, so it notes both while it can.
final class InRequestLimits extends AppLimits implements RequestLimits {
  private final RequestAdmission admission;
  private final ClientRequest request;
  private final Client client;
  private final Map<String, Optional<Policy>> lastKnown = new ConcurrentHashMap<>();

  InRequestLimits(RequestAdmission admission, Rulebook rulebook, ServerRequest request) {
    super(admission::rulebooks);
    this.admission = admission;
    this.request = rulebook.view(request);
    this.client = this.request.client();
    for (Rulebook each : admission.rulebooks()) {
      each.personal().forEach(this::policyOf);
    }
  }

  @Override
  @Nullable Policy policyOf(ActiveRule rule) {
    return admission
        .ifOpen(
            () -> read(rule),
            () -> lastKnown.getOrDefault(rule.name, Optional.ofNullable(super.policyOf(rule))))
        .orElse(null);
  }

  private Optional<Policy> read(ActiveRule rule) {
    ClientRequest view = rule.rulebook.view(request.server());
    Optional<Policy> policy =
        view.isSurelyIn(rule.rule.scope().exempt())
            ? Optional.empty()
            : Optional.ofNullable(rule.rule.counting().plans().of(view));
    lastKnown.put(rule.name, policy);
    return policy;
  }

  @Override
  @Nullable RuleCharge put(RuleCharge each) {
    return admission
        .ifOpen(
            () -> Optional.ofNullable(admission.putForApplication(each, request, client.key())),
            () -> Optional.ofNullable(super.put(each)))
        .orElse(null);
  }

  @Override
  Key clientOf(RuleCharge each) {
    return client.key();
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
