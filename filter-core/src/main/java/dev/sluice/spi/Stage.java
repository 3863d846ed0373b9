package dev.sluice.spi;

/// Where a request is when it is checked, which decides the rules that apply.
public enum Stage {
  /// Only the rules that need no user, role, attribute or function.
  BEFORE_AUTH,
  /// Every rule that has not charged the request yet.
  AFTER_AUTH
}
