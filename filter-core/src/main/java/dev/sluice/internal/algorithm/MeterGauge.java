package dev.sluice.internal.algorithm;

import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Gauge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.util.List;
import java.util.function.Supplier;

/// A meter with the state of one key.
public final class MeterGauge extends PlainState implements Gauge {
  private static final Key UNUSED = new Key(Key.GIVEN, "");

  private final Meter meter;
  private Charge charge;

  private MeterGauge(Meter meter, Charge charge) {
    this.meter = meter;
    this.charge = charge;
  }

  public static Supplier<Gauge> of(Limit limit) {
    Policy policy = new Policy("gauge", List.of(limit), 0, false, OnStoreFailure.LOCAL);
    Charge shared = new Charge(policy, UNUSED, 1);
    return () -> new MeterGauge((Meter) limit, shared);
  }

  @Override
  public long take(long now, long cost, boolean refunded) {
    if (charge.cost() != cost) {
      charge = new Charge(charge.policy(), UNUSED, cost);
    }
    charge.clearAnswer();
    charge.markDecided(now);
    meter.decide(this, now, charge, Meter.Mode.TAKE);
    if (!charge.fits()) {
      return meter.capacity() + 1;
    } else if (refunded && cost > 0) {
      meter.refund(this, now, now, charge, cost);
    }
    return meter.capacity() - charge.remaining();
  }
}
