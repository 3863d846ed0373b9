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
  private long wholeNanos;
  private @Nullable Runnable onRefund;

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
    answer(false, 0);
  }

  /// Records what the store found.
  ///
  /// @param newKey whether the key had neither a count nor a lockout before this charge
  /// @param wholeNanos from a shared store, the time until that is so again; otherwise 0
  public void answer(boolean newKey, long wholeNanos) {
    this.newKey = newKey;
    this.wholeNanos = wholeNanos;
  }

  public boolean newKey() {
    return newKey;
  }

  public long wholeNanos() {
    return wholeNanos;
  }

  /// Whether the stage must take nothing, so that it can be put again.
  public boolean holdsBack() {
    return onlyIfCounted && newKey;
  }

  /// Sets what to run once the charge has been refunded.
  public void onRefund(Runnable action) {
    onRefund = action;
  }

  void refunded() {
    if (onRefund != null) {
      onRefund.run();
    }
  }
}
