package dev.sluice.internal.net;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Leads from an address to the only range that could hold it: a level-compressed trie.
///
/// A fork skips the bits that all its ranges share, and has more slots than ranges. So a look-up
/// reads one or two forks, however many ranges there are and however closely they lie.
sealed interface RangeTree permits Range, RangeTree.Fork {
  /// Builds the tree of ranges that are apart and in order. That of no ranges is null.
  static @Nullable RangeTree of(List<Range> ranges) {
    return switch (ranges.size()) {
      case 0 -> null;
      case 1 -> ranges.getFirst();
      default -> new Fork(ranges);
    };
  }

  static boolean contains(@Nullable RangeTree tree, Address address) {
    while (tree instanceof Fork fork) {
      tree = fork.slots[fork.slotOf(address)];
    }
    return tree instanceof Range range && range.contains(address);
  }

  /// Chooses among its slots by the `width` bits of an address that follow the first `skipped`.
  final class Fork implements RangeTree {
    private final int skipped;
    private final int width;
    private final @Nullable RangeTree[] slots;

    private Fork(List<Range> ranges) {
      this.skipped = ranges.getFirst().first().bitsSharedWith(ranges.getLast().first());
      // Two to four slots for each range, by bits from one half of the address.
      this.width =
          Math.min(33 - Integer.numberOfLeadingZeros(ranges.size() - 1), 64 - skipped % 64);
      this.slots = new RangeTree[1 << width];
      for (int from = 0, to = 0; from < ranges.size(); from = to) {
        int slot = slotOf(ranges.get(from).first());
        while (to < ranges.size() && slotOf(ranges.get(to).first()) == slot) {
          to++;
        }
        int span = 1 << Math.max(0, skipped + width - ranges.get(from).bits());
        Arrays.fill(slots, slot, slot + span, RangeTree.of(ranges.subList(from, to)));
      }
    }

    private int slotOf(Address address) {
      long half = skipped < 64 ? address.high() : address.low();
      return (int) (half << (skipped % 64) >>> (64 - width));
    }
  }
}
