package dev.sluice;

import java.util.Optional;

/**
 * The application's rules, within one request. A charge made here follows the request's plan,
 * honours {@code exempt}, shows in the limit headers, and is settled by the rule's {@code refund}.
 */
public interface RequestLimits extends RateLimits {
  /** The tightest decision on this request so far, if a rule that is enforced has applied. */
  Optional<Decision> decision();

  /** The client's address, read through the trusted proxies. */
  String clientAddress();
}
