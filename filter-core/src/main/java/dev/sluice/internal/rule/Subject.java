package dev.sluice.internal.rule;

import dev.sluice.Request;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.spi.Key;
import org.jspecify.annotations.Nullable;

/** A request as rules see it. */
public interface Subject extends Request {
  /** The path below a JAX-RS application's base URI, where that differs from {@link #path}. */
  @Nullable String applicationPath();

  /** A variable of the matched JAX-RS resource's path. */
  @Nullable String pathParameter(String name);

  /** The key of {@link #clientNetwork}. */
  Key clientKey();

  /** Whether the client is in a set, and there is no doubt that its address is its own. */
  boolean isSurelyIn(AddressSet addresses);
}
