package dev.sluice.redis;

import io.lettuce.core.ConnectionBuilder;
import io.lettuce.core.ConnectionEvents;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Transports;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.socket.nio.NioDomainSocketChannel;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import reactor.core.publisher.Mono;

/// Reaches a Unix socket through the JDK. By itself, Lettuce would need a native library for that.
final class UnixSocketClient extends RedisClient {
  private UnixSocketClient(ClientResources resources, RedisURI uri) {
    super(resources, uri);
  }

  /// The URI's host is the socket's path.
  static RedisClient forSocket(ClientResources resources, RedisURI uri) {
    if (Transports.NativeTransports.isDomainSocketSupported()) {
      uri.setSocket(uri.getHost());
      return RedisClient.create(resources, uri);
    }
    return new UnixSocketClient(resources, uri);
  }

  @Override
  protected void connectionBuilder(
      Mono<SocketAddress> address,
      ConnectionBuilder builder,
      ConnectionEvents events,
      RedisURI uri) {
    super.connectionBuilder(
        Mono.just(UnixDomainSocketAddress.of(uri.getHost())), builder, events, uri);
    builder.bootstrap(
        new Bootstrap()
            .group(builder.bootstrap().config().group())
            .channel(NioDomainSocketChannel.class));
  }
}
