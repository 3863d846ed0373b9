package dev.sluice.bench;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One keyed decision, including the making of its key. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class DecisionBenchmark {
  /** So many keys, called in random order. */
  @State(Scope.Benchmark)
  public static class Known {
    @Param({"token-bucket", "leaky-bucket", "sliding-window", "bucket4j", "tomcat"})
    public String limiter;

    @Param({"1000", "1000000"})
    public int keys;

    Function<String, Object> decide;

    @Setup
    public void fill() {
      // The default, but for a million windows that each fill several slices.
      long bytes = (limiter.equals("sliding-window") && keys > 1_000 ? 512L : 128L) << 20;
      decide = Limiters.filled(Limiters.named(limiter, 2L * keys, bytes), keys);
    }
  }

  /**
   * A table that is full at about 100,000 keys. Tomcat's counter has no bound, so it is left out.
   */
  @State(Scope.Benchmark)
  public static class Full {
    @Param({"token-bucket", "leaky-bucket", "sliding-window", "bucket4j"})
    public String limiter;

    Function<String, Object> decide;

    @Setup
    public void fill() {
      decide = Limiters.named(limiter, 100_000, 5_000_000);
    }
  }

  /** The time and the bytes that every other figure includes. */
  @Benchmark
  public Object keyAlone() {
    return Inputs.key(ThreadLocalRandom.current().nextInt(1_000_000));
  }

  @Benchmark
  public Object knownKey(Known state) {
    return state.decide.apply(Inputs.key(ThreadLocalRandom.current().nextInt(state.keys)));
  }

  @Benchmark
  public Object newKey(Full state) {
    return state.decide.apply(Inputs.key(ThreadLocalRandom.current().nextLong(1L << 39)));
  }
}
