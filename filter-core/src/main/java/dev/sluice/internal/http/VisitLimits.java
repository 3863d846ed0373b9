package dev.sluice.internal.http;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Policy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The application's rules within one request, whose plan and exemption they follow. */
final class VisitLimits extends AppLimits implements RequestLimits {
  private final Visit visit;
  private final Exchange request;

  VisitLimits(Visit visit, Exchange request) {
    super(() -> visit.firstGate().site().application().get().stream().map(visit::pin).toList());
    this.visit = visit;
    this.request = request;
  }

  @Override
  public Decision charge(String rule, long cost, String... key) {
    Found found = find(rule);
    Policy policy = policyOf(found);
    RuleCharge charge =
        found.charge(
            policy != null ? policy : found.rule().plans().plain(),
            found.keys(key).get(0),
            Charge.checkCost(cost));
    if (policy != null && !found.rule().scope().exempts(request)) {
      found.gate().settle(List.of(charge), found.gate().site().store(), visit, request);
    }
    return charge.it;
  }

  @Override
  public Decision look(String rule, String... key) {
    Found found = find(rule);
    Policy policy = policyOf(found);
    return policy != null
        ? found.look(policy, key)
        : found.charge(found.rule().plans().plain(), found.keys(key).get(0), 1).it;
  }

  @Override
  public Optional<Decision> decision() {
    return Optional.ofNullable(visit.tightest());
  }

  @Override
  public String clientAddress() {
    request.seeThrough(visit.firstGate().configuration().proxies());
    return request.clientAddress();
  }

  private @Nullable Policy policyOf(Found found) {
    request.seeThrough(found.gate().configuration().proxies());
    return found.rule().plans().of(request, found.gate().monitor().log());
  }
}
