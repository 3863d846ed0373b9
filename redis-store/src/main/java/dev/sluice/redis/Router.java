package dev.sluice.redis;

import static java.util.Objects.requireNonNull;

import dev.sluice.redis.Discovery.Range;
import dev.sluice.spi.StoreException;
import dev.sluice.spi.StoreSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAskDataException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** Takes each call to the master of its slot, and follows failovers and moving slots. */
final class Router implements AutoCloseable {
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  private final Health health;
  private final Function<HostAndPort, Link> newLink;
  private final Discovery discovery;
  private final Worker worker = new Worker("discovery", this::refresh);
  private final AtomicReferenceArray<Link> bySlot;
  private final Map<HostAndPort, Link> links = new HashMap<>();
  private boolean closed;
  private volatile String problem = "no master of Redis is known for this key";

  /** Waits briefly for the first connections, so that early requests are counted in Redis. */
  Router(RedisUrl url, StoreSettings settings, Script script) {
    Connector connector = new Connector(url, url.login(), url.database(), settings.timeout());
    Health health = new Health(settings);
    this.health = health;
    this.newLink = address -> new Link(address, connector, script, health, settings.timeout());
    this.discovery = new Discovery(url, settings.timeout());
    int slots = url.mode() == RedisUrl.Mode.CLUSTER ? Protocol.CLUSTER_HASHSLOTS : 1;
    this.bySlot = new AtomicReferenceArray<>(slots);
    if (url.mode() == RedisUrl.Mode.STANDALONE) {
      route(List.of(Range.all(url.hosts().get(0))));
    } else {
      worker.start();
      worker.awaitFirstRound();
    }
  }

  /** Runs a call. It is sent again only when Redis has said that it did not run. */
  Reply run(Call call) {
    Link link = bySlot.get(call.slot());
    if (link == null) {
      throw new StoreException(problem);
    }
    boolean asking = false;
    for (int attempt = 0; ; attempt++) {
      Outcome outcome = link.send(call, asking);
      if (outcome instanceof Reply reply) {
        return reply;
      }
      if (outcome instanceof Outcome.Failed failed) {
        throw new StoreException(failed.reason());
      }
      if (outcome instanceof Outcome.Redirected redirected) {
        JedisRedirectionException to = redirected.to();
        link = linkTo(Discovery.resolve(to.getTargetNode(), link.address()));
        asking = to instanceof JedisAskDataException;
        if (!asking) {
          bySlot.set(call.slot(), link);
        }
      }
      if (attempt > 0) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }

  private long refresh() {
    try {
      if (!health.good()) {
        discovery.askAnother();
      }
      route(discovery.find());
      health.up(discovery);
    } catch (StoreException e) {
      // Masters that are known already go on working without their Sentinels.
      if (hasNoLinks()) {
        problem = String.valueOf(e.getMessage());
        health.down(discovery, problem);
      }
    }
    return REFRESH_NANOS;
  }

  private void route(List<Range> ranges) {
    Map<HostAndPort, Link> masters = new HashMap<>();
    ranges.forEach(range -> masters.computeIfAbsent(range.master(), this::linkTo));
    masters.values().forEach(Link::awaitFirstAttempt);
    for (Range range : ranges) {
      Link link = requireNonNull(masters.get(range.master()));
      for (int slot = range.first(); slot <= range.last() && slot < bySlot.length(); slot++) {
        bySlot.lazySet(slot, link);
      }
    }
    removeAllBut(masters.keySet()).forEach(Link::close);
  }

  private synchronized Link linkTo(HostAndPort address) {
    if (closed) {
      throw new StoreException("the store is closed");
    }
    return links.computeIfAbsent(address, newLink);
  }

  private synchronized boolean hasNoLinks() {
    return links.isEmpty();
  }

  private synchronized List<Link> removeAllBut(Set<HostAndPort> kept) {
    List<Link> removed = links.values().stream().filter(l -> !kept.contains(l.address())).toList();
    links.keySet().retainAll(kept);
    return removed;
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    health.close();
    worker.close();
    discovery.close();
    removeAllBut(Set.of()).forEach(Link::close);
  }
}
