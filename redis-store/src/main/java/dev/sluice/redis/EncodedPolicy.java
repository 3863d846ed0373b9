package dev.sluice.redis;

import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A policy as the script reads it, made once and then again when a calendar period ends. */
final class EncodedPolicy {
  private static final byte WINDOW = 0;
  private static final byte TOKEN = 1;
  private static final byte LEAKY = 2;
  private static final byte QUOTA = 3;

  final List<Limit> limits;
  final String rule;
  final byte[] bytes;

  /** Whether reading a whole counter costs Redis less than a command for just its start would. */
  final boolean hasShortValues;

  /**
   * The last part of each counter's name, and then of each that it starts from if it is missing.
   */
  final List<String> counters = new ArrayList<>();

  private long from = Long.MIN_VALUE;
  private long until = Long.MAX_VALUE;

  EncodedPolicy(Policy policy, long now) {
    limits = policy.limits();
    rule = KeyNames.safe(policy.rule());
    ByteBuffer out = ByteBuffer.allocate((2 + limits.size()) * (1 + 6 * Double.BYTES));
    out.putDouble((double) Micros.up(policy.lockoutNanos()))
        .put((byte) (policy.dryRun() ? 1 : 0))
        .put((byte) (policy.isUnnamed() ? 1 : 0))
        .putShort((short) limits.size());
    hasShortValues = limits.stream().allMatch(limit -> mostSlices(limit) <= Limit.DEFAULT_SLICES);
    if (policy.isUnnamed()) {
      String apart =
          "~"
              + KeyNames.hash(limits.stream().map(Limit::toString).sorted().toList().toString())
                  .substring(0, 16);
      limits.forEach(limit -> counters.add(limit.counter() + apart));
    }
    limits.forEach(limit -> counters.add(limit.counter()));
    for (Limit limit : Stream.concat(limits.stream(), Stream.of(policy.unsettled())).toList()) {
      switch (limit.algorithm()) {
        case SLIDING_WINDOW -> put(out, WINDOW, limit, Micros.up(limit.sliceNanos()));
        case TOKEN_BUCKET -> put(out, TOKEN, limit, limit.capacity());
        case LEAKY_BUCKET -> {
          put(out, LEAKY, limit, limit.capacity());
          out.putDouble((double) limit.undelayed());
        }
        case null -> {
          put(out, QUOTA, limit, 0);
          putPeriods(out, limit, now);
        }
      }
    }
    bytes = Arrays.copyOf(out.array(), out.position());
  }

  private static long mostSlices(Limit limit) {
    long width = limit.sliceNanos();
    return width == 0 ? 0 : Math.min(limit.count(), limit.periodNanos() / width);
  }

  boolean holdAt(long now) {
    return from <= now && now < until;
  }

  private static void put(ByteBuffer out, byte kind, Limit limit, long size) {
    out.put(kind)
        .putDouble((double) limit.count())
        .putDouble((double) Micros.up(limit.periodNanos()))
        .putDouble((double) size);
  }

  /** Redis has no calendar, and its clock may be on the other side of a boundary from ours. */
  private void putPeriods(ByteBuffer out, Limit quota, long now) {
    long start = quota.periodStart(now);
    long end = quota.periodEnd(now);
    for (long boundary : new long[] {start, end, quota.periodEnd(end)}) {
      out.putDouble((double) Micros.down(boundary));
    }
    from = Math.max(from, start);
    until = Math.min(until, end);
  }
}
