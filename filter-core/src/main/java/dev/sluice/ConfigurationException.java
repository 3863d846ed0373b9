package dev.sluice;

import java.util.List;

/** The configuration is wrong. The message lists every fault, and what to write instead. */
public final class ConfigurationException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message has a line for each fault. */
  public ConfigurationException(List<String> faults) {
    super("Sluice's configuration is wrong:\n  " + String.join("\n  ", faults));
  }
}
