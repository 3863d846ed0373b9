package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.Refusal;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.spi.Charge;
import dev.sluice.spi.ServerResponse;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The headers of one response. They describe the tightest limit of any stage, and writing them all
/// to one place keeps each to one value.
final class LimitHeaders {
  private static final String LIMIT = "X-RateLimit-Limit";
  private static final String IETF_POLICY = "RateLimit-Policy";
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";
  private static final String EXPOSED =
      "Retry-After, X-RateLimit-Limit, X-RateLimit-Remaining, X-RateLimit-Reset, RateLimit, RateLimit-Policy";

  private final ServerResponse response;
  private @Nullable Charge tightest;
  private @Nullable RuleCharge inXRateLimit;
  private @Nullable RuleCharge inIetf;
  private boolean stale;
  private boolean variesByOrigin;
  // The configured origin that the request is from, or *.
  private @Nullable String origin;

  LimitHeaders(ServerResponse response) {
    this.response = response;
  }

  @Nullable Charge tightest() {
    return tightest;
  }

  /// Takes in a charge, which the next [#write] shows if it is the tightest. A dry run leaves no
  /// trace.
  void consider(RuleCharge each, ClientRequest request) {
    Charge charge = each.charge;
    if (charge.policy().dryRun()) {
      return;
    }
    noteOrigin(each.rule.rulebook.configuration.corsOrigins, request);
    if (charge.decidingLimit() != null) {
      if (charge.isTighterThan(tightest)) {
        tightest = charge;
      }
      if (each.rule.showsXRateLimit && isTighter(each, inXRateLimit)) {
        inXRateLimit = each;
        stale = true;
      }
      if (each.rule.showsIetf && isTighter(each, inIetf)) {
        inIetf = each;
        stale = true;
      }
    }
  }

  private static boolean isTighter(RuleCharge one, @Nullable RuleCharge other) {
    return other == null || one.charge.isTighterThan(other.charge);
  }

  void showRefusal(RuleCharge refused, Refusal refusal, ClientRequest request) {
    consider(refused, request);
    write();
    refusal.headers().forEach(response::setHeader);
    // A refusal never reaches the application's own CORS filter, unless that came first.
    if (origin != null && response.header(ALLOW_ORIGIN) == null) {
      response.setHeader(ALLOW_ORIGIN, origin);
      if (!origin.equals("*")) {
        response.setHeader("Access-Control-Allow-Credentials", "true");
      }
    }
  }

  /// Writes the headers again if the application has reset the response.
  void restore() {
    String first = inXRateLimit != null ? LIMIT : inIetf != null ? IETF_POLICY : null;
    if (first != null && response.isOpen() && response.header(first) == null) {
      stale = true;
      write();
      writeCors();
    }
  }

  private void noteOrigin(Set<String> origins, ClientRequest request) {
    if (!variesByOrigin && !origins.isEmpty()) {
      variesByOrigin = true;
      String sent = request.header("Origin");
      if (sent != null) {
        String lower = sent.toLowerCase(Locale.ROOT);
        origin = origins.contains(lower) ? lower : origins.contains("*") ? "*" : null;
      }
      writeCors();
    }
  }

  private void writeCors() {
    if (variesByOrigin && !"Origin".equalsIgnoreCase(response.header("Vary"))) {
      response.addHeader("Vary", "Origin");
    }
    if (origin != null) {
      response.addHeader("Access-Control-Expose-Headers", EXPOSED);
    }
  }

  void write() {
    if (stale && inXRateLimit != null) {
      writeXRateLimit(inXRateLimit.charge, inXRateLimit.rule.rulebook);
    }
    if (stale && inIetf != null) {
      writeIetf(inIetf.charge);
    }
    stale = false;
  }

  private void writeXRateLimit(Charge charge, Rulebook rulebook) {
    long from = rulebook.configuration.resetAsEpoch ? charge.decidedAt() : 0;
    response.setHeader(LIMIT, requireNonNull(charge.decidingLimit()).capacityText());
    response.setHeader("X-RateLimit-Remaining", Long.toString(charge.remaining()));
    response.setHeader(
        "X-RateLimit-Reset", rulebook.resets.of(Durations.ceilSeconds(from + charge.resetNanos())));
  }

  /// Draft 10 of the IETF's RateLimit fields. A rule's name needs no escaping in them.
  private void writeIetf(Charge charge) {
    long span = requireNonNull(charge.decidingLimit()).spanNanos(charge.decidedAt());
    long next =
        charge.fits() ? charge.nextNanos() : Math.min(charge.nextNanos(), charge.waitNanos());
    String name = '"' + charge.rule() + '"';
    response.setHeader(
        IETF_POLICY, name + ";q=" + charge.limit() + ";w=" + Durations.ceilSeconds(span));
    response.setHeader(
        "RateLimit", name + ";r=" + charge.remaining() + ";t=" + Durations.ceilSeconds(next));
  }
}
