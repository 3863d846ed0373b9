package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
  private volatile String trigger;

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

  /// From the first command with this text until the next cut, Redis runs commands unheard.
  void loseRepliesAfter(String text) {
    trigger = text;
  }

  /// Breaks every connection, and each new one until it is mended.
  void cut() {
    refusing = true;
    sockets.forEach(Relay::close);
    trigger = null;
    losingReplies = false;
  }

  void mend() {
    refusing = false;
  }

  long connections() {
    return sockets.stream().filter(socket -> !socket.isClosed()).count() / 2;
  }

  private void accept(int port) {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        if (refusing) {
          client.close();
          continue;
        }
        Socket server;
        try {
          server = new Socket(InetAddress.getLoopbackAddress(), port);
        } catch (IOException _) {
          client.close();
          continue;
        }
        sockets.addAll(List.of(client, server));
        Thread.ofPlatform().daemon().start(() -> copy(client, server, false));
        Thread.ofPlatform().daemon().start(() -> copy(server, client, true));
      } catch (IOException _) {
        // Closed.
      }
    }
  }

  private void copy(Socket from, Socket to, boolean replies) {
    byte[] buffer = new byte[65_536];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        String text = trigger;
        if (text != null && new String(buffer, 0, length, ISO_8859_1).contains(text)) {
          losingReplies = true;
        }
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
