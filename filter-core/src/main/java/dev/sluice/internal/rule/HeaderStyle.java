package dev.sluice.internal.rule;

/** The ways to tell a client about a limit. */
public enum HeaderStyle {
  X_RATELIMIT,
  IETF_10
}
