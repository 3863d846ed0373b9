package dev.sluice.redis;

import dev.sluice.spi.Charge;
import io.lettuce.core.cluster.SlotHash;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One atomic step for the script. Its items share a slot, unless the server needs none. */
record Call(Action action, List<Item> items) {
  /** The script knows each by its code. */
  enum Action {
    CHARGE(0, true),
    /** A charge whose stage is refused already: it takes nothing, but may start a lockout. */
    CHECK(1, true),
    LOOK(2, true),
    /** Gives back what a stage took before another shard refused it, and then looks. */
    UNDO(3, true),
    /** Looks, and then clears. */
    RESET(4, true),
    SETTLE(5, false),
    BAN(6, false);

    private final byte code;
    private final boolean answers;

    Action(int code, boolean answers) {
      this.code = (byte) code;
      this.answers = answers;
    }
  }

  private static final int ITEM_BYTES = 5 + 5 * Double.BYTES + Integer.BYTES;

  int slot() {
    return SlotHash.getSlot(items.getFirst().tag);
  }

  int keyCount() {
    int count = 0;
    for (Item item : items) {
      count += item.keys.size();
    }
    return count;
  }

  int bytes() {
    int bytes = 0;
    for (Item item : items) {
      bytes += ITEM_BYTES + item.terms.bytes.length;
    }
    return bytes;
  }

  void write(List<String> keys, ByteBuffer request) {
    for (int i = 0; i < items.size(); i++) {
      Item item = items.get(i);
      Charge charge = item.charge;
      Answer undone = action == Action.UNDO ? item.answer() : null;
      keys.addAll(item.keys);
      request
          .put(action.code)
          .put(flag(i == items.size() - 1))
          .put(flag(item.awaits))
          .put(flag(item.hasPardon))
          .put(item.guard)
          .putDouble((double) charge.cost())
          .putDouble((double) Micros.down(charge.maxDelayNanos()))
          .putDouble((double) Micros.down(charge.takenAt()))
          .putDouble(
              (double) (undone == null ? 0 : Micros.down(undone.queueEnd(item.terms.limits))))
          .putDouble((double) item.amount)
          .putInt(item.terms.bytes.length)
          .put(item.terms.bytes);
    }
  }

  private static byte flag(boolean value) {
    return (byte) (value ? 1 : 0);
  }

  Reply read(long now, ByteBuffer reply) {
    List<Answer> answers = new ArrayList<>(items.size());
    if (action.answers) {
      for (Item item : items) {
        answers.add(Answer.read(item, now, reply));
      }
    }
    return new Reply(items, answers);
  }
}
