package dev.sluice.jmx;

import java.util.List;

/**
 * One filter or feature, under {@code dev.sluice:type=RateLimits,application=...,name=...}. A key
 * is given by its plain value, with " + " between the parts of a combined one.
 */
public interface RateLimitsMXBean {
  /**
   * One rule's counts since start-up. Each request is in at most one of the first four.
   *
   * @param rule the rule's name
   * @param allowed passed at once
   * @param delayed passed after waiting for a turn
   * @param refused refused by this rule
   * @param wouldRefuse passed only because the rule is a dry run
   * @param liveKeys keys in this node's memory that have not recovered
   * @param evictions counters forgotten for lack of memory while still in use
   * @param storeFailures charges that Redis did not answer
   */
  record RuleCounts(
      String rule,
      long allowed,
      long delayed,
      long refused,
      long wouldRefuse,
      long liveKeys,
      long evictions,
      long storeFailures) {}

  /**
   * A client that a rule refused, or would have.
   *
   * @param rule the rule's name
   * @param client an address, a user's name, or a short hash of any other key
   * @param refusals how often, at least
   */
  record RefusedClient(String rule, String client, long refusals) {}

  /** Each rule's counts. */
  List<RuleCounts> getRules();

  /** Up to 32 clients, the most refused first. */
  List<RefusedClient> getMostRefused();

  /** The rules and settings in force, without passwords. */
  String getConfiguration();

  /** The bytes that counters hold in this node's memory. */
  long getMemoryBytes();

  /** Whether the store answers a question now. Memory and a folder always do. */
  boolean isStoreReachable();

  /** Tells what a key has left under each of a rule's plans. */
  String look(String rule, String key);

  /**
   * What a key has used of one limit.
   *
   * @param limit the limit as one would write it
   * @param count its count, or a bucket's burst
   * @param used more than the count if the key is in debt
   * @param remaining what is left
   * @param resetSeconds the time until nothing is used
   */
  record LimitUsage(String limit, long count, long used, long remaining, long resetSeconds) {}

  /**
   * Tells a key's usage under a plan's name, its own limits, or the plain ones if that is empty.
   */
  List<LimitUsage> usage(String rule, String key, String plan);

  /** Locks a key out for a time such as {@code 2h}. The rule must have a {@code lockout}. */
  void ban(String rule, String key, String duration);

  /** Clears a key's usage and lockout, and tells whether it had any. */
  boolean reset(String rule, String key);

  /** Reads the configuration file now, and tells what came of it. */
  String reload();

  /**
   * Tells which rules a request would match, on which key and with what left. It charges nothing.
   * Headers are written {@code Name: value | Other: value}.
   */
  String explain(String method, String path, String address, String headers);
}
