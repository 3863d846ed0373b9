package dev.sluice.spi;

/// Whoever has taken a charge: nearly always a [Store].
public interface Settler {
  /// Puts a final cost in place of that of a charge that this took, as [Charge#settle] says. A
  /// charge that was [kept][Charge#keep] may be settled once more.
  ///
  /// @param awaited whether the charge was awaiting its outcome until this call
  void settle(Charge charge, long cost, boolean awaited);

  /// Clears a key's usage and lockout. Under a policy with a lockout, it also clears every key
  /// whose [owner][Key#owner] is this key's value.
  ///
  /// @return whether this key itself had anything to clear; the keys that it owns are not listed
  boolean reset(Policy policy, Key key);
}
