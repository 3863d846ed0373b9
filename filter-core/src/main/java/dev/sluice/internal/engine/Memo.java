package dev.sluice.internal.engine;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what was lately made from a number. It pays only where a few numbers recur, such as the
 * coming seconds: a busy server has other entries out of its cache.
 */
final class Memo<T> {
  private static final int PLACES = 1_024;

  // Final fields make an entry safe to share with no lock.
  private record Entry<T>(long number, T value) {}

  @SuppressWarnings("unchecked")
  private final @Nullable Entry<T>[] entries = (Entry<T>[]) new Entry<?>[PLACES];

  private final LongFunction<T> maker;

  Memo(LongFunction<T> maker) {
    this.maker = maker;
  }

  T of(long number) {
    int place = (int) number & (PLACES - 1);
    Entry<T> entry = entries[place];
    if (entry == null || entry.number != number) {
      entry = new Entry<>(number, maker.apply(number));
      entries[place] = entry;
    }
    return entry.value;
  }
}
