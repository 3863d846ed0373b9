package dev.sluice.internal.config;

import dev.sluice.internal.rule.Rule;

/** Which rules one pass over a request applies. */
public enum Stage {
  ALL,
  /** Those that need only the request line, headers and address. */
  BEFORE_AUTH,
  /** Those that need a user, role, attribute or function. */
  AFTER_AUTH;

  public boolean includes(Rule rule) {
    return this == ALL || rule.needsApplication() == (this == AFTER_AUTH);
  }
}
