package dev.sluice.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

/**
 * A real server process on a free loopback port. The binary is {@code $REDIS_SERVER}, or else
 * {@code redis-server}. Configuration is given as lines of redis.conf.
 */
public final class RedisServer implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  private static final String BINARY = System.getenv().getOrDefault("REDIS_SERVER", "redis-server");
  private static final Pattern READY = Pattern.compile("Ready to accept connections|Sentinel ID");

  // Below the ports that clients are given, so that none is taken while a server is down.
  private static final AtomicInteger NEXT_PORT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 30_000));

  private final int port = freePort();
  private final Path directory;
  private final List<String> command;
  private final Thread reaper = new Thread(this::kill);
  private volatile Process process;

  private RedisServer(IntFunction<List<String>> config, String... flags) {
    try {
      directory = Files.createTempDirectory("sluice-redis");
      List<String> lines = new ArrayList<>(List.of("bind " + HOST, "port " + port));
      lines.addAll(config.apply(port));
      Path file = Files.write(directory.resolve("redis.conf"), lines);
      command = Stream.concat(Stream.of(BINARY, file.toString()), Stream.of(flags)).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(reaper);
    restart();
  }

  public static RedisServer start(String... config) {
    return new RedisServer(port -> withDefaults(Stream.of(config)));
  }

  /** Starts a server that speaks only TLS, and asks for no client certificate unless told to. */
  public static RedisServer startTls(TestCertificate certificate, String... config) {
    return new RedisServer(port -> withDefaults(withTls(port, certificate, config)));
  }

  /** Starts a Sentinel that speaks only TLS, and calls its master "counts". */
  public static RedisServer startTlsSentinel(TestCertificate certificate, RedisServer master) {
    String monitor = "sentinel monitor counts " + HOST + " " + master.port() + " 1";
    return new RedisServer(
        port -> withTls(port, certificate, "tls-replication yes", monitor).toList(), "--sentinel");
  }

  /** Starts a cluster of one node, whose address is its TLS port. */
  public static RedisServer startTlsCluster(TestCertificate certificate) {
    int plain = freePort();
    RedisServer node =
        startTls(
            certificate,
            "port " + plain,
            "cluster-enabled yes",
            "tls-cluster yes",
            "cluster-announce-ip " + HOST,
            "cluster-port " + freePort());
    return withAllSlots(node, plain);
  }

  /** Starts a server that, like a sharded service, refuses a script whose keys span slots. */
  public static RedisServer startClusterOfOne(String... config) {
    Stream<String> cluster =
        Stream.of(
            "cluster-enabled yes", "cluster-announce-ip " + HOST, "cluster-port " + freePort());
    RedisServer node = start(Stream.concat(cluster, Stream.of(config)).toArray(String[]::new));
    return withAllSlots(node, node.port());
  }

  /** Starts a Sentinel that calls its master "counts", and never fails over. */
  public static RedisServer startSentinelOf(RedisServer master) {
    return startSentinel("sentinel monitor counts " + HOST + " " + master.port() + " 9");
  }

  private static RedisServer withAllSlots(RedisServer node, int plainPort) {
    try (Jedis jedis = new Jedis(HOST, plainPort)) {
      jedis.clusterAddSlotsRange(0, Protocol.CLUSTER_HASHSLOTS - 1);
      Await.until("the cluster forms", () -> jedis.clusterInfo().contains("cluster_state:ok"));
    }
    return node;
  }

  private static Stream<String> withTls(int port, TestCertificate certificate, String... config) {
    return Stream.concat(
        Stream.of(
            "port 0",
            "tls-port " + port,
            "tls-auth-clients no",
            "tls-cert-file \"" + certificate.pem() + "\"",
            "tls-key-file \"" + certificate.key() + "\"",
            "tls-ca-cert-file \"" + certificate.pem() + "\""),
        Stream.of(config));
  }

  static RedisServer startSentinel(String... config) {
    return new RedisServer(port -> List.of(config), "--sentinel");
  }

  private static List<String> withDefaults(Stream<String> config) {
    Stream<String> defaults =
        Stream.of("save \"\"", "repl-diskless-sync-delay 0", "repl-ping-replica-period 1");
    return Stream.concat(defaults, config).toList();
  }

  static boolean installed() {
    try {
      return run(BINARY, "--version") == 0;
    } catch (UncheckedIOException e) {
      return false;
    }
  }

  static int run(String... command) {
    try {
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      builder.redirectOutput(ProcessBuilder.Redirect.DISCARD);
      return builder.start().onExit().join().exitValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int freePort() {
    while (true) {
      int port = NEXT_PORT.incrementAndGet();
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (java.net.BindException e) {
        // Taken: try the next.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public int port() {
    return port;
  }

  /** Host and port, for a URL of the test's own. */
  public String address() {
    return HOST + ":" + port;
  }

  public String url() {
    return "redis://" + address();
  }

  /** Asks the server something, over a new connection without TLS or a password. */
  public <T> T ask(Function<Jedis, T> question) {
    try (Jedis jedis = new Jedis(HOST, port, 10_000)) {
      return question.apply(jedis);
    }
  }

  /** The same, where the answer does not matter. */
  public void tell(Consumer<Jedis> order) {
    ask(jedis -> {
      order.accept(jedis);
      return true;
    });
  }

  /** How often a command, in lower case, has run; commands within scripts count too. */
  public long calls(String command) {
    Matcher stat =
        Pattern.compile("cmdstat_" + command + ":calls=(\\d+)")
            .matcher(ask(jedis -> jedis.info("commandstats")));
    return stat.find() ? Long.parseLong(stat.group(1)) : 0;
  }

  /** The number of connections, apart from the one that asks and those that MIGRATE keeps open. */
  public long clients() {
    return ask(Jedis::clientList).lines().filter(line -> !line.contains("cmd=restore")).count() - 1;
  }

  /** Ends the process with no warning. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Starts the server again on its port, with no data, killing it first if need be. */
  public void restart() {
    kill();
    Path log = directory.resolve("log");
    try {
      process =
          new ProcessBuilder(command)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Await.until("Redis starts", () -> !process.isAlive() || READY.matcher(read(log)).find());
    if (!process.isAlive()) {
      throw new IllegalStateException("Redis did not start:\n" + read(log));
    }
  }

  /** Stops the process where it is: connections are still accepted, but nothing is answered. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  private void signal(String name) {
    if (run("sh", "-c", "kill -" + name + " " + process.pid()) != 0) {
      throw new IllegalStateException("could not send SIG" + name);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file, ISO_8859_1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(reaper);
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
