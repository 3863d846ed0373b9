package dev.sluice;

/// The ways to tell a client about a limit.
public enum HeaderStyle {
  /// `X-RateLimit-Limit`, `X-RateLimit-Remaining` and `X-RateLimit-Reset`.
  X_RATELIMIT,
  /// `RateLimit-Policy` and `RateLimit`, as in draft 10 of the IETF's RateLimit fields.
  IETF_10
}
