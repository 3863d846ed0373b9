package dev.sluice.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lincheck: whatever the interleaving, the results are those of some order of the calls. */
class LinearizabilityTest {
  private static final Policy WINDOW = Policies.of("window", Algorithm.SLIDING_WINDOW, "4/h");
  private static final Policy BUCKET = Policies.of("bucket", Algorithm.TOKEN_BUCKET, "5/h");
  private static final Policy LOOSE = Policies.of("loose", Algorithm.TOKEN_BUCKET, "1000/h");

  /**
   * Two stripes with room for about ten keys each. A few floods make them grow and then evict. The
   * victim is random, but always a flood's key, whose fate no result shows.
   */
  @Param(name = "key", gen = IntGen.class, conf = "0:1")
  public static class Calls {
    private final MemoryStore store = new MemoryStore(1_200, 2, () -> 0, new Random(1));
    private final List<Charge> refundable = List.of(taken("0"), taken("1"));
    private final AtomicInteger flooded = new AtomicInteger();

    private Charge taken(String key) {
      Charge charge = Policies.charge(WINDOW, key);
      store.charge(charge);
      return charge;
    }

    @Operation
    public long chargeOne(@Param(name = "key") int key) {
      Charge charge = taken("" + key);
      return charge.taken() ? charge.remaining() : -1;
    }

    @Operation
    public List<Long> chargeBoth(@Param(name = "key") int key) {
      List<Charge> both =
          List.of(Policies.charge(WINDOW, "" + key), Policies.charge(BUCKET, "all"));
      store.charge(both);
      return List.of(
          both.get(0).remaining(), both.get(1).remaining(), both.get(0).taken() ? 1L : 0L);
    }

    // One at a time, since a second call on a charge returns before the first has finished.
    @Operation(nonParallelGroup = "refunds")
    public void refund(@Param(name = "key") int key) {
      refundable.get(key).refund();
    }

    @Operation
    public void reset(@Param(name = "key") int key) {
      store.reset(WINDOW, new Key(Key.GIVEN, "" + key));
    }

    @Operation
    public void flood() {
      for (int i = 0; i < 12; i++) {
        Policies.passes(store, LOOSE, "flood" + flooded.incrementAndGet());
      }
    }
  }

  @Test
  void floodsMakeTheStoreGrowAndEvict() {
    Calls calls = new Calls();
    long before = calls.store.bytes();
    calls.flood();
    calls.flood();
    assertThat(calls.store.bytes()).isGreaterThan(before);
    assertThat(calls.store.census().get("loose").evictions()).isPositive();
  }

  @Test
  @Tag("slow")
  void holdsUnderStress() {
    new StressOptions()
        .threads(2)
        .actorsPerThread(4)
        .actorsBefore(3)
        .iterations(30)
        .invocationsPerIteration(300)
        .check(Calls.class);
  }

  @Test
  @Tag("slow")
  void holdsUnderModelChecking() {
    new ModelCheckingOptions()
        .threads(2)
        .actorsPerThread(3)
        .actorsBefore(3)
        .iterations(Integer.getInteger("lincheck.scenarios", 8))
        .invocationsPerIteration(100)
        .check(Calls.class);
  }
}
