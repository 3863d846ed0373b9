package dev.sluice.bench;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.function.Supplier;

/** Readings of this JVM's heap. */
final class Heap {
  private Heap() {}

  /** The bytes that an object holds. */
  static long heldBy(Supplier<Object> make) {
    long before = inUse();
    Object made = make.get();
    try {
      return inUse() - before;
    } finally {
      Reference.reachabilityFence(made);
    }
  }

  static long inUse() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }
}
