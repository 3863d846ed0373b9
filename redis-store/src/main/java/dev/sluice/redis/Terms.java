package dev.sluice.redis;

import dev.sluice.internal.algorithm.Bucket;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.internal.algorithm.Quota;
import dev.sluice.internal.algorithm.Window;
import dev.sluice.internal.store.Policy;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** A policy as the script reads it, made once and then again when a calendar period ends. */
final class Terms {
  private static final byte WINDOW = 0;
  private static final byte TOKEN = 1;
  private static final byte LEAKY = 2;
  private static final byte QUOTA = 3;

  final List<Meter> meters;
  final String rule;
  final byte[] bytes;
  private long from = Long.MIN_VALUE;
  private long until = Long.MAX_VALUE;

  Terms(Policy policy, long now) {
    meters = policy.meters();
    rule = KeyNames.safe(policy.rule().text());
    ByteBuffer out = ByteBuffer.allocate((1 + meters.size()) * (1 + 6 * Double.BYTES));
    out.putDouble((double) Micros.up(policy.lockoutNanos()))
        .put((byte) (policy.renewed() + 1))
        .put((byte) (policy.dryRun() ? 1 : 0));
    for (Meter meter : meters) {
      if (meter instanceof Window window) {
        put(out, WINDOW, meter, Micros.up(window.sliceNanos()));
      } else if (meter instanceof Bucket bucket) {
        put(out, bucket.paces() ? LEAKY : TOKEN, meter, meter.capacity());
      } else {
        put(out, QUOTA, meter, 0);
        putPeriods(out, (Quota) meter, now);
      }
    }
    bytes = Arrays.copyOf(out.array(), out.position());
  }

  boolean holdAt(long now) {
    return from <= now && now < until;
  }

  private static void put(ByteBuffer out, byte kind, Meter meter, long size) {
    out.put(kind)
        .putDouble((double) meter.limit().count())
        .putDouble((double) Micros.up(meter.limit().periodNanos()))
        .putDouble((double) size);
  }

  /** Redis has no calendar, and its clock may be on the other side of a boundary from ours. */
  private void putPeriods(ByteBuffer out, Quota quota, long now) {
    long start = quota.start(now);
    long end = quota.end(now);
    for (long boundary : new long[] {start, end, quota.end(end)}) {
      out.putDouble((double) Micros.down(boundary));
    }
    from = Math.max(from, start);
    until = Math.min(until, end);
  }
}
