package dev.sluice.internal.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Random;
import java.util.function.LongSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ExactTest {
  @Property(tries = 200, seed = "4")
  void agreesWithBigIntegers(@ForAll long seed) {
    Random random = new Random(seed);
    LongSupplier any = () -> random.nextLong() >>> random.nextInt(1, 64);
    for (int i = 0; i < 200; i++) {
      check(any.getAsLong(), any.getAsLong(), any.getAsLong(), Math.max(1, any.getAsLong() >>> 1));
    }
  }

  @Test
  void carriesIntoTheHighWord() {
    check(0xffff_ffffL, 0x1_0000_0001L, 1, 4);
    check(1L << 62, 4, 0, 1);
    check(1L << 62, 4, 0, 2);
    check(1L << 62, 2, 0, 2);
    check(0, 0, 0, 1);
  }

  private static void check(long a, long b, long c, long divisor) {
    BigInteger exact =
        BigInteger.valueOf(a)
            .multiply(BigInteger.valueOf(b))
            .add(BigInteger.valueOf(c))
            .divide(BigInteger.valueOf(divisor));
    assertThat(Exact.mulAddDiv(a, b, c, divisor))
        .isEqualTo(exact.min(BigInteger.valueOf(Long.MAX_VALUE)).longValueExact());
  }
}
