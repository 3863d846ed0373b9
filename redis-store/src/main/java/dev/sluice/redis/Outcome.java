package dev.sluice.redis;

import redis.clients.jedis.exceptions.JedisRedirectionException;

/** What came of sending a call to one server. */
sealed interface Outcome permits Reply, Outcome.Failed, Outcome.Redirected, Outcome.TryAgain {
  /** The call may or may not have run. */
  record Failed(String reason) implements Outcome {}

  /** The call did not run, because another server has its slot. */
  record Redirected(JedisRedirectionException to) implements Outcome {}

  /** The call did not run, but soon could: its slot is half moved, or the script was missing. */
  record TryAgain() implements Outcome {}
}
