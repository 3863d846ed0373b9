package dev.sluice.redis;

import static io.lettuce.core.ClientOptions.DisconnectedBehavior.ACCEPT_COMMANDS;
import static io.lettuce.core.ClientOptions.DisconnectedBehavior.REJECT_COMMANDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisCredentialsProvider.ImmediateRedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.NettyCustomizer;
import io.lettuce.core.resource.ThreadFactoryProvider;
import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

/// The Lettuce client that Sluice makes for a URL, with one I/O thread. It uses only what Lettuce
/// 6.6 has, because Spring Boot chooses the version.
@SuppressWarnings("deprecation") // What replaces these calls is newer than that.
final class OwnClient implements AutoCloseable {
  private final RedisUrl url;
  private final Supplier<RedisLogin> login;
  private final Duration setUp;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  // Lettuce closes only those that have connected, and a stopping I/O thread may leave the rest.
  private final ChannelGroup channels =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);
  private final ClientResources resources;
  private final AbstractRedisClient client;

  OwnClient(RedisUrl url, Supplier<RedisLogin> login, Duration setUp) {
    this.url = url;
    this.login = login;
    this.setUp = setUp;
    ThreadFactoryProvider factories = this::threadFactory;
    this.resources =
        ClientResources.builder()
            .threadFactoryProvider(factories)
            .eventLoopGroupProvider(new DefaultEventLoopGroupProvider(1, factories))
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .nettyCustomizer(
                new NettyCustomizer() {
                  @Override
                  public void afterChannelInitialized(Channel channel) {
                    // Where each slot has a command of its own, a batch still leaves in one write.
                    channel
                        .pipeline()
                        .addFirst(new FlushConsolidationHandler(Batcher.MAX_KEYS, true));
                    Tls.acceptConfiguredName(channel, url);
                    channels.add(channel);
                  }
                })
            .build();
    this.client = url.mode() == RedisUrl.Mode.CLUSTER ? clusterClient() : plainClient();
  }

  private ThreadFactory threadFactory(String pool) {
    ThreadFactory netty = new DefaultThreadFactory(pool.replace("lettuce", "sluice-redis"), true);
    return work -> {
      Thread thread = netty.newThread(work);
      threads.add(thread);
      return thread;
    };
  }

  private RedisClient plainClient() {
    RedisURI uri = uriOf(url.hosts().getFirst());
    RedisClient plain =
        url.mode() == RedisUrl.Mode.SOCKET
            ? UnixSocketClient.forSocket(resources, uri)
            : RedisClient.create(resources, uri);
    plain.setOptions(options());
    return plain;
  }

  private RedisClusterClient clusterClient() {
    var cluster =
        RedisClusterClient.create(resources, url.hosts().stream().map(this::uriOf).toList());
    cluster.setOptions(
        ClusterClientOptions.builder(options())
            .validateClusterNodeMembership(false)
            .topologyRefreshOptions(
                ClusterTopologyRefreshOptions.builder()
                    .enablePeriodicRefresh()
                    .enableAllAdaptiveRefreshTriggers()
                    .adaptiveRefreshTriggersTimeout(Duration.ofSeconds(1))
                    .build())
            .build());
    return cluster;
  }

  private ClientOptions options() {
    return ClientOptions.builder()
        // A shard reconnects by itself. Lettuce would queue commands meanwhile, and replay others.
        .autoReconnect(false)
        // After a redirect, a command must be able to wait for a connection to its new node.
        .disconnectedBehavior(
            url.mode() == RedisUrl.Mode.CLUSTER ? ACCEPT_COMMANDS : REJECT_COMMANDS)
        .requestQueueSize(2 * Batcher.MAX_BATCHES * Batcher.MAX_KEYS)
        .timeoutOptions(TimeoutOptions.create())
        // Some proxies know no HELLO.
        .protocolVersion(ProtocolVersion.RESP2)
        .socketOptions(SocketOptions.builder().connectTimeout(setUp).build())
        .sslOptions(Tls.options(url, setUp))
        .build();
  }

  AbstractRedisClient client() {
    return client;
  }

  RedisURI uriOf(RedisUrl.Server server) {
    return uriOf(server, login, url.database());
  }

  RedisURI uriOf(RedisUrl.Server server, Supplier<RedisLogin> login, int database) {
    RedisCredentialsProvider credentials =
        (ImmediateRedisCredentialsProvider)
            () -> {
              RedisLogin now = login.get();
              return RedisCredentials.just(now.user(), now.password());
            };
    RedisURI uri =
        RedisURI.Builder.redis(server.host(), server.port())
            .withSsl(url.tls())
            .withAuthentication(credentials)
            .withDatabase(database)
            .withTimeout(setUp)
            .build();
    uri.setLibraryName("");
    uri.setLibraryVersion("");
    return uri;
  }

  /// Returns when every thread has ended.
  @Override
  public void close() {
    channels.close().awaitUninterruptibly(2, SECONDS);
    client.shutdown(0, 2, SECONDS);
    resources.eventLoopGroupProvider().shutdown(0, 2, SECONDS).awaitUninterruptibly();
    resources.shutdown(0, 2, SECONDS).awaitUninterruptibly();
    threads.forEach(Worker::join);
  }
}
