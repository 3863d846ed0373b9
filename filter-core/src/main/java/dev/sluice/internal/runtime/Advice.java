package dev.sluice.internal.runtime;

import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Host;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.RuleSet;
import dev.sluice.spi.Policy;

/** Warns of a configuration that is valid, but may limit less than its writer expects. */
final class Advice {
  private Advice() {}

  /** For a filter or feature that reads no file. */
  static void onUnreadFile(Host host, Log log) {
    ConfigFile.usual(host)
        .map(ConfigFile::name)
        .ifPresent(name -> log.warn(name + " is not read here; to use it, set config = " + name));
  }

  static void onRules(RuleSet rules, Log log) {
    for (Rule rule : rules.all()) {
      if (rule.plans().limited().values().stream().anyMatch(Policy::lockoutLoosens)) {
        log.warn(
            "rule "
                + rule.name()
                + " has a lockout shorter than its limit's period; its end clears the usage, so it lets more through than the limit alone");
      }
      if (rules.isUnguarded(rule)) {
        log.warn(
            "rule "
                + rule.name()
                + " is keyed by "
                + rule.keys()
                + ", which a client can invent; add a rule with key = ip on the same paths");
      }
    }
  }
}
