package dev.sluice.spi;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A store that several nodes share, and that can be away.
///
/// The core keeps a copy of what the store last said of each key, and goes on from that in an
/// outage. Afterwards it [pays][#pay] what it owes, before it asks about that key again.
public interface RemoteStore extends Store {
  /// What a key has used of one limit, and the time until it has all of it again.
  record Count(long used, long resetNanos) {}

  /// Hears each answer that came in time, in the order in which the store decided. It must not
  /// wait.
  interface Listener {
    /// This is how a key now stands.
    ///
    /// @param counts one for each of the policy's limits
    /// @param lockedNanos the time left of a lockout, or 0
    void heard(Policy policy, Key key, List<Count> counts, long lockedNanos);

    /// A charge was settled at this cost, and the key is then locked out for so long.
    void settled(Charge charge, long cost, long lockedNanos);
  }

  /// Decides what the store could not.
  interface Fallback {
    /// Answers these charges, and takes all of them or none.
    ///
    /// @param failed each charge that the store failed, with the reason; often empty
    /// @param mayTake false if the store has refused the stage already
    /// @return whether they let the stage pass
    boolean decide(Map<Charge, StoreException> failed, boolean mayTake);
  }

  /// Sets the listener, before any other call.
  void listen(Listener listener);

  /// Like [#charge(List)], but the fallback has the last word, once. If it refuses, the store gives
  /// back what it took. So it does with a charge that it runs after it has failed it.
  void charge(List<Charge> charges, Fallback fallback);

  /// Why the part of the store that has this key is away, or null if it is worth asking.
  @Nullable StoreException outage(Policy policy, Key key);

  /// When that part last came back without its data, by this node's wall clock; 0 if it never did.
  long dataLostAt(Policy policy, Key key);

  /// Applies a debt, unless it has been applied within the last [Debt#RECEIPT_LIFE].
  ///
  /// @return the store's time at which it was applied, or else a [StoreException]
  CompletableFuture<Long> pay(Debt debt);
}
