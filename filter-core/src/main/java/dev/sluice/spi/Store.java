package dev.sluice.spi;

import dev.sluice.Usage;
import java.time.Duration;
import java.util.List;

/**
 * Keeps usage and runs the algorithms on it. A counter is identified by rule name, {@linkplain
 * Limit#counter algorithm and period}, and key. Every method is atomic and safe from any thread,
 * and may throw {@link StoreException}.
 *
 * <p>A <b>lockout</b> only adds refusals: its end clears nothing. It starts when a limit has no
 * room for a cost that could fit, or when a charge is settled at some cost and nothing is left.
 * Charges that {@linkplain Charge#settleLater await their outcome} do not count towards that, and a
 * refusal that only they cause is told to {@linkplain Charge#retrySoon retry soon}. Refunding a
 * charge that did count, and is younger than its limit's period, lifts the lockout.
 */
public interface Store extends Settler, AutoCloseable {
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

  /** Tells what a key has used of each of a policy's limits, in their order. */
  default List<Usage> usage(Policy policy, Key key) {
    Charge look = Charge.forUsage(policy, key);
    look(look);
    if (look.usage().isEmpty()) {
      throw new StoreException("the store cannot be reached, and this node keeps no count");
    }
    return look.usage();
  }

  /**
   * Locks a key out for at least so long, under a policy with a lockout. Only a reset of that same
   * key lifts it.
   */
  void ban(Policy policy, Key key, Duration duration);

  @Override
  void close();
}
