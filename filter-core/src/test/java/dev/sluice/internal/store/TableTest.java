package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.algorithm.Meter;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class TableTest {
  @Property(tries = 100, seed = "5")
  @SuppressWarnings("ReferenceEquality") // The table must hand back the very array.
  void behavesLikeAMapThroughRemovalsAndResizes(@ForAll long seed) {
    Random random = new Random(seed);
    long[] keys = random.longs(40).map(key -> key | 1).toArray();
    Table table = new Table();
    table.resize(41);
    Map<Long, int[]> model = new HashMap<>();
    for (int step = 0; step < 500; step++) {
      long key = keys[random.nextInt(keys.length)];
      switch (random.nextInt(8)) {
        case 0 -> table.resize(random.nextInt(41, 60));
        case 1, 2 -> {
          table.remove(key);
          model.remove(key);
        }
        default -> {
          int[] ring = random.nextBoolean() ? null : new int[2 * random.nextInt(1, 9)];
          if (!table.seek(key)) {
            table.occupy(key, 0xbcd, 0);
          }
          table.set(key + 1, key + 2, Meter.MAX_USED, key + 3);
          table.setHeat(Stripe.HOTTEST);
          table.setRing(ring);
          model.put(key, ring);
        }
      }
      for (long each : keys) {
        boolean found = table.seek(each);
        long[] expected =
            model.containsKey(each)
                ? new long[] {each + 1, each + 2, Meter.MAX_USED, each + 3}
                : new long[4];
        if (found != model.containsKey(each)
            || table.ring() != model.get(each)
            || !Arrays.equals(
                expected, new long[] {table.expiry(), table.time(), table.used(), table.extra()})) {
          throw new AssertionError("the table and the map differ at step " + step);
        }
      }
      long ringBytes =
          model.values().stream()
              .filter(Objects::nonNull)
              .mapToLong(ring -> 16 + 4L * ring.length)
              .sum();
      assertThat(table.bytes()).isEqualTo((long) table.capacity() * table.slotBytes() + ringBytes);
      assertThat(table.size()).isEqualTo(model.size());
    }
  }
}
