package dev.sluice.spi;

import java.util.List;

/**
 * Keeps usage and runs the algorithms on it. A counter is identified by rule name, {@linkplain
 * Limit#counter algorithm and period}, and key. Every method is atomic and safe from any thread,
 * and may throw {@link StoreException}.
 *
 * <p>A <b>lockout</b> starts when a limit has no room for a cost that could fit, or, for a charge
 * that is {@linkplain Charge#settleLater settled later}, when it is kept with nothing left. Its end
 * clears {@linkplain Policy#renewed one limit}. A refund that gives back a charge younger than its
 * limit's period lifts it, because the limit was then reached only by counting that charge.
 */
public interface Store extends AutoCloseable {
  /**
   * Answers each charge, and takes either all the enforced ones or none. A dry run is taken if the
   * enforced ones are and it fits. No two charges are for the same rule. A charge may have a {@link
   * Guard}, which asks two more things of a store.
   */
  void charge(List<Charge> charges);

  /** The same for one charge. */
  default void charge(Charge charge) {
    charge(List.of(charge));
  }

  /** Answers a charge, but takes nothing and starts no lockout. */
  void look(Charge charge);

  /** Gives back a charge that this store took. Called at most once for each. */
  void refund(Charge charge);

  /** Starts the lockout of a charge that this store took, if a limit has nothing left. */
  void keep(Charge charge);

  /**
   * Clears a key's usage and lockout. Under a policy with a lockout, it also ends the lockout of
   * every key whose {@linkplain Key#owner owner} is this key's value.
   */
  void reset(Policy policy, Key key);

  @Override
  void close();
}
