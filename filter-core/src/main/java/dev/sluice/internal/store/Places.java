package dev.sluice.internal.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.internal.algorithm.Digest;
import dev.sluice.internal.algorithm.Ring;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/// The new keys that each address has brought to each rule. A key holds a place until its allowance
/// is whole again, and for ten minutes at most.
///
/// An address's places are one state in the memory store, so they are within its budget. Nothing
/// frees a place when its key recovers: once places run short, each key is looked up in the table.
/// For a shared store, the [Mirror] keeps the table up to date.
///
/// A place is reserved before the store is asked, and then kept or given up, so no lock is held
/// across a trip. A caller that could have a place only if another gives it up waits to hear.
final class Places {
  private static final long HOLD_NANOS = MINUTES.toNanos(10);
  private static final long MILLISECOND = MILLISECONDS.toNanos(1);

  // A light user's key is new at every request. A place as young as this is not written again.
  private static final long RENEWAL_NANOS = MINUTES.toNanos(1);

  // How long "no key has recovered" is believed. An eviction, or another node, can make it wrong.
  private static final long RECHECK_NANOS = SECONDS.toNanos(1);

  private static final long PLACES = Digest.of("places");
  private static final int LOCKS = 64;

  sealed interface Offer {}

  record Reservation(Policy policy, long address, long key, int most, CompletableFuture<?> ended)
      implements Offer {}

  record Full() implements Offer {}

  /// The last places are reserved, and may yet be given up.
  record Busy(Reservation other) implements Offer {
    void await() {
      other.ended.join();
    }
  }

  private final MemoryStore local;

  /// The open reservations. Each list is also the lock on the places of its addresses.
  private final List<List<Reservation>> reserved =
      Stream.<List<Reservation>>generate(ArrayList::new).limit(LOCKS).toList();

  Places(MemoryStore local) {
    this.local = local;
  }

  /// Offers a place. A key that is not `knownNew` never gets the last one, or steady traffic from
  /// known keys could keep a new key waiting for ever.
  Offer reserve(Charge charge, Key client, int most, boolean knownNew) {
    long address = hash(charge.policy(), client);
    long key = hash(charge.policy(), charge.key());
    List<Reservation> open = reservationsNear(address);
    synchronized (open) {
      Reservation other = null;
      int room = knownNew ? most : most - 1;
      for (Reservation each : open) {
        if (each.address == address) {
          other = each;
          room--;
        }
      }
      Holders holders = new Holders(charge.policy(), address, most);
      if (holders.fewerThan(room) || (knownNew && holders.indexOf(key) >= 0)) {
        var place = new Reservation(charge.policy(), address, key, most, new CompletableFuture<>());
        open.add(place);
        return place;
      }
      return other == null || holders.size >= most ? new Full() : new Busy(other);
    }
  }

  /// Ends a reservation, and gives its key the place if it is `kept`.
  void conclude(Reservation place, boolean kept) {
    List<Reservation> open = reservationsNear(place.address);
    try {
      synchronized (open) {
        open.remove(place);
        if (kept) {
          new Holders(place.policy, place.address, place.most).add(place.key);
        }
      }
    } finally {
      place.ended.complete(null);
    }
  }

  boolean isFull(Charge charge, Key client, int most) {
    long address = hash(charge.policy(), client);
    synchronized (reservationsNear(address)) {
      return !new Holders(charge.policy(), address, most).fewerThan(most);
    }
  }

  private long hash(Policy policy, Key key) {
    return local.keyHash().of(policy, key.kind(), key.identity());
  }

  private List<Reservation> reservationsNear(long address) {
    return reserved.get((int) address & (LOCKS - 1));
  }

  /// A copy of one address's state. Its ring pairs each key's hash with the milliseconds by which
  /// its place ends before the state does. Until `time`, and while the store's count of givebacks
  /// is still `extra`, no key can have recovered: so a flood from a full address looks nothing up.
  private final class Holders {
    private final Policy policy;
    private final long slot;
    private final int most;

    /// A key's hash and the end of its place, by turns.
    private long[] pairs = {};

    private int size;
    private long now;
    private long trustedUntil;
    private long givebacks;

    Holders(Policy policy, long address, int most) {
      this.policy = policy;
      this.slot = KeyHash.slot(address, PLACES);
      this.most = most;
      local.locked(slot, this::read);
    }

    private void read(Stripe stripe, long slot, long now) {
      this.now = now;
      if (stripe.seek(slot) && now < stripe.expiry()) {
        pairs = Ring.toPairs(stripe.ring());
        size = pairs.length / 2;
        for (int at = 1; at < pairs.length; at += 2) {
          pairs[at] = stripe.expiry() - pairs[at] * MILLISECOND;
        }
        trustedUntil = stripe.time();
        givebacks = stripe.extra();
      }
    }

    int indexOf(long key) {
      for (int i = 0; i < size; i++) {
        if (pairs[2 * i] == key) {
          return i;
        }
      }
      return -1;
    }

    boolean fewerThan(int count) {
      if (size > 0 && size >= count && (now >= trustedUntil || givebacks != local.givebacks())) {
        dropRecovered();
      }
      return size < count;
    }

    private void dropRecovered() {
      givebacks = local.givebacks();
      trustedUntil = now + RECHECK_NANOS;
      int kept = 0;
      for (int i = 0; i < size; i++) {
        long freeAt = Math.min(pairs[2 * i + 1], local.stripes().wholeAt(pairs[2 * i]));
        if (freeAt > now) {
          trustedUntil = Math.min(trustedUntil, freeAt);
          System.arraycopy(pairs, 2 * i, pairs, 2 * kept++, 2);
        }
      }
      size = kept;
      local.locked(slot, this::write);
    }

    void add(long key) {
      int index = indexOf(key);
      if (index < 0) {
        index = size++;
        pairs = Arrays.copyOf(pairs, 2 * size);
      } else if (pairs[2 * index + 1] - now > HOLD_NANOS - RENEWAL_NANOS) {
        return;
      }
      pairs[2 * index] = key;
      pairs[2 * index + 1] = (now + HOLD_NANOS) / MILLISECOND * MILLISECOND;
      trustedUntil = 0;
      local.locked(slot, this::write);
    }

    private void write(Stripe stripe, long slot, long now) {
      long[] stored = Arrays.copyOf(pairs, 2 * size);
      long expiry = 0;
      for (int at = 1; at < stored.length; at += 2) {
        expiry = Math.max(expiry, stored[at]);
      }
      for (int at = 1; at < stored.length; at += 2) {
        stored[at] = (expiry - stored[at]) / MILLISECOND;
      }
      boolean found = stripe.seek(slot);
      stripe.set(expiry, trustedUntil, size, givebacks);
      stripe.setRing(Ring.ofPairs(stored));
      int heat = Stripe.heat(size, most) | (size > 1 ? Stripe.RETURNED : 0);
      stripe.save(slot, found, heat, policy, null, now);
    }
  }
}
