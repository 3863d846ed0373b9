package dev.sluice.spi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// What goes with a charge whose key a client could invent: see [Charge#guard(int, Supplier)].
///
/// The core decides which new keys an address may bring. A store has two duties. It calls [#answer]
/// whenever it answers the charge, and it takes nothing of a stage in which a guard then
/// [#holdsBack], even a dry run's.
public final class Guard {
  private final int keysPerAddress;
  private final Supplier<@Nullable Key> address;

  private boolean onlyIfCounted;
  private boolean newKey;

  Guard(int keysPerAddress, Supplier<@Nullable Key> address) {
    this.keysPerAddress = keysPerAddress;
    this.address = address;
  }

  public int keysPerAddress() {
    return keysPerAddress;
  }

  /// The client's address, or null for a client that is left alone.
  public @Nullable Key address() {
    return address.get();
  }

  /// Whether the charge is to be taken only if its key already has a count or a lockout.
  public boolean onlyIfCounted() {
    return onlyIfCounted;
  }

  /// Puts the question for the next call of the store, and forgets the last answer.
  public void ask(boolean onlyIfCounted) {
    this.onlyIfCounted = onlyIfCounted;
    newKey = false;
  }

  /// Records whether the key had neither a count nor a lockout before this charge.
  public void answer(boolean newKey) {
    this.newKey = newKey;
  }

  public boolean newKey() {
    return newKey;
  }

  /// Whether the stage must take nothing, so that it can be put again.
  public boolean holdsBack() {
    return onlyIfCounted && newKey;
  }
}
