package dev.sluice.internal.store;

import dev.sluice.OnStoreFailure;
import dev.sluice.internal.algorithm.Meter;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Gauge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.util.List;

/// The memory store's counters without its locks, clock and hashing, which one thread does not
/// need.
public final class TableGauge implements Gauge {
  private static final Key UNUSED = new Key(Key.GIVEN, "");

  private final Meter meter;
  private final Policy policy;
  private final Stripes stripes;
  private Charge charge;

  public TableGauge(Limit limit, long maxBytes) {
    this.meter = (Meter) limit;
    this.policy = new Policy("gauge", List.of(limit), 0, false, OnStoreFailure.LOCAL);
    this.stripes = Stripes.forRehearsal(maxBytes);
    this.charge = new Charge(policy, UNUSED, 1);
  }

  @Override
  public long take(long clientHash, long now, long cost, boolean refunded) {
    if (charge.cost() != cost) {
      charge = new Charge(policy, UNUSED, cost);
    }
    charge.clearAnswer();
    charge.markDecided(now);
    Stripe stripe = stripes.of(clientHash);
    Counters.take(stripe, clientHash, meter, charge, now, Meter.Mode.TAKE);
    if (!charge.fits()) {
      return meter.capacity() + 1;
    } else if (refunded) {
      Counters.settle(stripe, clientHash, 0, charge, 0, false, now, now);
    }
    return meter.capacity() - charge.remaining();
  }

  @Override
  public long bytes() {
    return stripes.bytes();
  }

  @Override
  public void sweep(long now) {
    stripes.forEach(stripe -> stripe.sweep(now));
  }

  @Override
  public boolean hasForgotten() {
    return stripes.census.take(stripes, charge.takenAt()).values().stream()
        .anyMatch(share -> share.evictions() > 0);
  }
}
