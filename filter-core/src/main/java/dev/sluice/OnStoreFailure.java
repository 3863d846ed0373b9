package dev.sluice;

/** What a request gets while Redis cannot be reached. */
public enum OnStoreFailure {
  /** Each node counts afresh, alone. */
  LOCAL,

  /** It passes, uncounted. */
  ALLOW,

  /** It is refused; over HTTP, with 503. */
  DENY
}
