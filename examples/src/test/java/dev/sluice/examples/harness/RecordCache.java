package dev.sluice.examples.harness;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * JDK 17 remembers the component type of the last record whose equals, hashCode or toString it
 * linked, and so holds that type's class loader until the next record, of any application, is
 * linked. That does not add up over redeploys, and must not be taken for a leak.
 */
public final class RecordCache {
  private record Sample(String value) {}

  private RecordCache() {}

  public static void displace() {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      MethodHandle getter = lookup.findGetter(Sample.class, "value", String.class);
      for (String method : List.of("equals", "hashCode", "toString")) {
        ObjectMethods.bootstrap(lookup, method, MethodHandle.class, Sample.class, "value", getter);
      }
    } catch (Throwable e) {
      throw new LinkageError("a record's methods could not be linked", e);
    }
  }
}
