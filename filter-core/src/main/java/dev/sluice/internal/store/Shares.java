package dev.sluice.internal.store;

import java.util.Arrays;

/// The bytes that each group of states holds in one stripe, and so which must give way when it is
/// full. A rule has two groups: its newcomers, and its keys that have returned.
///
/// The rule that holds most gives way, so one within an equal share loses nothing to another. It
/// gives up newcomers while they hold a sixteenth of its bytes. Without that much they would push
/// each other out before they could return, and so go unlimited.
final class Shares {
  private static final int NEWCOMERS_PART = 16;
  private static final long[] NONE = {};

  private long[] bytes = NONE;

  static int group(int rule, boolean returned) {
    return 2 * rule + (returned ? 1 : 0);
  }

  void add(int group, long change) {
    if (group >= bytes.length) {
      bytes = Arrays.copyOf(bytes, (group | 1) + 1);
    }
    bytes[group] += change;
  }

  int groupToGiveWay() {
    int largest = 0;
    for (int group = 2; group < bytes.length; group += 2) {
      if (ofRule(group) > ofRule(largest)) {
        largest = group;
      }
    }
    return bytes[largest] * NEWCOMERS_PART > ofRule(largest) ? largest : largest + 1;
  }

  private long ofRule(int newcomers) {
    return bytes[newcomers] + bytes[newcomers + 1];
  }
}
