package dev.sluice.internal.rule;

import dev.sluice.Algorithm;
import dev.sluice.spi.Limit;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// A limit on a key's requests in flight on this node. No store sees it. `limit = 0` is the case
/// with no places at all.
public record AtOnce(long count) implements Limit {
  @Override
  public @Nullable Algorithm algorithm() {
    return null;
  }

  @Override
  public String text() {
    return count == 0 ? "0" : count + " at once";
  }

  @Override
  public String counter() {
    return "at-once";
  }

  /// The time after which a refused client is told to try again.
  @Override
  public long periodNanos() {
    return TimeUnit.SECONDS.toNanos(1);
  }

  @Override
  public long capacity() {
    return count;
  }

  @Override
  public String capacityText() {
    return Long.toString(count);
  }

  @Override
  public long spanNanos(long now) {
    return periodNanos();
  }

  @Override
  public String toString() {
    return text();
  }
}
