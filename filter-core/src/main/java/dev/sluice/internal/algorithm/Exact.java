package dev.sluice.internal.algorithm;

/** Integer arithmetic whose intermediate product may not fit in a {@code long}. */
final class Exact {
  private Exact() {}

  /**
   * Returns {@code (a * b + c) / divisor} rounded down, or {@code Long.MAX_VALUE} if that is less.
   * No argument is negative, and the divisor is below 2^62.
   */
  static long mulAddDiv(long a, long b, long c, long divisor) {
    long low = a * b + c;
    long high = Math.multiplyHigh(a, b) + (Long.compareUnsigned(low, c) < 0 ? 1 : 0);
    if (high != 0 || low < 0) {
      return divide(high, low, divisor);
    }
    // Dividing is the slowest step of a decision, and a busy key has seldom drained a whole unit.
    return low < divisor ? 0 : low / divisor;
  }

  /** Long division, bringing down as many bits at a time as the remainder has room for. */
  private static long divide(long high, long low, long divisor) {
    if (high >= divisor) {
      return Long.MAX_VALUE;
    }
    int room = Long.numberOfLeadingZeros(divisor) - 1;
    long remainder = high;
    long quotient = 0;
    for (int left = Long.SIZE; left > 0; left -= room) {
      int bits = Math.min(left, room);
      remainder = (remainder << bits) | (low >>> (Long.SIZE - bits));
      low <<= bits;
      quotient = (quotient << bits) | (remainder / divisor);
      remainder %= divisor;
    }
    return quotient < 0 ? Long.MAX_VALUE : quotient;
  }
}
