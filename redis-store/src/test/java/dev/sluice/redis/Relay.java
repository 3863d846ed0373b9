package dev.sluice.redis;

import dev.sluice.redis.testing.RedisServer;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// A network in front of a server, which can lose replies and break connections.
final class Relay implements AutoCloseable {
  private final ServerSocket listener;
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean losingReplies;
  private volatile boolean refusing;

  Relay(RedisServer redis) {
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Thread.ofPlatform().daemon().start(() -> accept(redis.port()));
  }

  String url() {
    return "redis://" + RedisServer.HOST + ":" + listener.getLocalPort();
  }

  /// Redis still gets the commands, and runs them.
  void loseReplies() {
    losingReplies = true;
  }

  /// Breaks every connection, and each new one until it is mended.
  void cut() {
    refusing = true;
    sockets.forEach(Relay::close);
  }

  void mend() {
    losingReplies = false;
    refusing = false;
  }

  private void accept(int port) {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        if (refusing) {
          client.close();
          continue;
        }
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
        sockets.addAll(List.of(client, server));
        Thread.ofPlatform().daemon().start(() -> copy(client, server, false));
        Thread.ofPlatform().daemon().start(() -> copy(server, client, true));
      } catch (IOException _) {
        // Closed, or Redis is away.
      }
    }
  }

  private void copy(Socket from, Socket to, boolean replies) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        if (!(replies && losingReplies)) {
          to.getOutputStream().write(buffer, 0, length);
        }
      }
    } catch (IOException _) {
      // Cut.
    }
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    close(listener);
    cut();
  }
}
