package dev.sluice.redis;

import dev.sluice.spi.Debt;
import io.lettuce.core.cluster.SlotHash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One atomic step for the script. Its items share a slot, unless the server needs none.
///
/// @param debt what the call pays, if anything. It then has one item, and leaves a receipt
record Call(Action action, List<Item> items, @Nullable Debt debt) {
  /// The script knows each by its code.
  enum Action {
    CHARGE(0),
    /// A charge whose stage is refused already: it takes nothing, but may start a lockout.
    CHECK(1),
    LOOK(2),
    /// A look that writes nothing at all, which a full Redis still allows.
    READ(2),
    /// Gives back a charge whose stage did not go on, and then looks.
    UNDO(3),
    /// Looks, and then clears.
    RESET(4),
    /// Its answer tells only of the lockout.
    SETTLE(5),
    BAN(6),
    /// Adds what a node let through while it could not ask.
    ADD(7);

    final byte code;

    Action(int code) {
      this.code = (byte) code;
    }
  }

  Call(Action action, List<Item> items) {
    this(action, items, null);
  }

  int slot() {
    return SlotHash.getSlot(items.getFirst().tag);
  }

  boolean isAnswered() {
    return debt == null && action != Action.BAN;
  }

  int keyCount() {
    int count = 0;
    for (Item item : items) {
      count += item.keys.size();
    }
    return count;
  }
}
