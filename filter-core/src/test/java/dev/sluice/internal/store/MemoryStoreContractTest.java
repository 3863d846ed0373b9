package dev.sluice.internal.store;

import dev.sluice.spi.Store;
import java.util.function.LongSupplier;

class MemoryStoreContractTest extends StoreContract {
  @Override
  protected int seeds() {
    return 200;
  }

  @Override
  protected Store open(LongSupplier clock) {
    return new MemoryStore(4L << 20, clock);
  }
}
