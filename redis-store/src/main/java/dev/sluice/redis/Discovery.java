package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;

/** Asks the Sentinels, or a cluster's nodes, which master serves which slots. For one thread. */
final class Discovery implements AutoCloseable {
  record Range(int first, int last, HostAndPort master) {
    static Range all(HostAndPort master) {
      return new Range(0, Protocol.CLUSTER_HASHSLOTS - 1, master);
    }
  }

  private final RedisUrl url;
  private final Connector connector;

  /** Those who may know. The first is the one being asked. */
  private final List<HostAndPort> informants;

  private volatile @Nullable Connection connection;

  Discovery(RedisUrl url, Duration timeout) {
    boolean sentinel = url.mode() == RedisUrl.Mode.SENTINEL;
    this.url = url;
    this.connector = new Connector(url, sentinel ? url.sentinelLogin() : url.login(), 0, timeout);
    this.informants = new ArrayList<>(url.hosts());
  }

  /** Returns the first answer, or throws {@link StoreException} if nobody gives one. */
  List<Range> find() {
    String problem = "the store is closed";
    for (int i = informants.size(); i > 0 && !Thread.currentThread().isInterrupted(); i--) {
      HostAndPort informant = informants.get(0);
      try {
        Connection open = connection;
        if (open == null) {
          open = connector.open(informant);
          connection = open;
        }
        Jedis jedis = new Jedis(open);
        return url.mode() == RedisUrl.Mode.SENTINEL ? master(jedis) : shards(jedis, informant);
      } catch (RuntimeException e) {
        problem = "Redis at " + informant + " failed: " + Health.reason(e);
        askAnother();
      }
    }
    throw new StoreException(problem);
  }

  /** Moves on, because an informant that is cut off from the others keeps its old answer. */
  void askAnother() {
    close();
    Collections.rotate(informants, -1);
  }

  private List<Range> master(Jedis sentinel) {
    List<String> address = sentinel.sentinelGetMasterAddrByName(url.master());
    if (address == null || address.isEmpty()) {
      throw new JedisDataException("this Sentinel knows no master named " + url.master());
    }
    return List.of(Range.all(new HostAndPort(address.get(0), Integer.parseInt(address.get(1)))));
  }

  private List<Range> shards(Jedis node, HostAndPort informant) {
    List<Range> ranges = new ArrayList<>();
    Set<HostAndPort> known = new LinkedHashSet<>(url.hosts());
    for (Object entry : (List<?>) node.sendCommand(Protocol.Command.CLUSTER, "SLOTS")) {
      List<?> fields = (List<?>) entry;
      HostAndPort master = address(fields.get(2), informant);
      ranges.add(new Range(number(fields.get(0)), number(fields.get(1)), master));
      fields.subList(2, fields.size()).forEach(member -> known.add(address(member, informant)));
    }
    if (ranges.isEmpty()) {
      throw new JedisDataException("the cluster has no slots assigned");
    }
    known.add(informant);
    informants.retainAll(known);
    informants.forEach(known::remove);
    informants.addAll(known);
    return ranges;
  }

  private static HostAndPort address(Object member, HostAndPort informant) {
    List<?> fields = (List<?>) member;
    String host = fields.get(0) instanceof byte[] name ? new String(name, UTF_8) : "";
    return resolve(new HostAndPort(host, number(fields.get(1))), informant);
  }

  /** A cluster leaves a host out to mean the one that was asked. */
  static HostAndPort resolve(HostAndPort named, HostAndPort asked) {
    return named.getHost().isEmpty() ? new HostAndPort(asked.getHost(), named.getPort()) : named;
  }

  private static int number(Object field) {
    return ((Long) field).intValue();
  }

  @Override
  public void close() {
    Connector.discard(connection);
    connection = null;
  }
}
