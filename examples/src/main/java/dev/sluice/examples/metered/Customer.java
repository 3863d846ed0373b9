package dev.sluice.examples.metered;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Stands for a row of the application's database.
///
/// @param limits as Sluice writes them, with the billing day; null for the standard ones
record Customer(String name, @Nullable String limits) {
  private static final Map<String, Customer> BY_API_KEY =
      Map.of(
          "key-of-acme", new Customer("acme", "1000/h, 50000/calendar-month from 17, 4 at once"),
          "key-of-tiny", new Customer("tiny", null));

  static @Nullable Customer withApiKey(@Nullable String key) {
    return key == null ? null : BY_API_KEY.get(key);
  }
}
