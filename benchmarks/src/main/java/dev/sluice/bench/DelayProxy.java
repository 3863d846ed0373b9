package dev.sluice.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/// Puts a loopback server at a distance: it holds each request for a fixed time, however many are
/// on their way. Two threads serve all connections, so a client's pool costs it nothing here.
final class DelayProxy implements AutoCloseable {
  private record Route(SocketChannel to, boolean delayed) {}

  private record Packet(SocketChannel to, ByteBuffer bytes, long due) {}

  private final InetSocketAddress target;
  private final long delayNanos;
  private final Selector selector = Selector.open();
  private final ServerSocketChannel listener = ServerSocketChannel.open();
  private final BlockingQueue<Packet> held = new LinkedBlockingQueue<>();
  private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 16);
  private final Thread releaser;

  DelayProxy(int targetPort, Duration delay) throws IOException {
    target = new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort);
    delayNanos = delay.toNanos();
    listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    Thread.ofPlatform().daemon().start(this::serve);
    releaser = Thread.ofPlatform().daemon().start(this::release);
  }

  String url() {
    return "redis://127.0.0.1:" + listener.socket().getLocalPort();
  }

  private void serve() {
    try {
      while (selector.isOpen()) {
        selector.select(this::handle);
      }
    } catch (ClosedSelectorException _) {
      // The run is over.
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void handle(SelectionKey key) {
    try {
      if (key.attachment() instanceof Route route) {
        forward((SocketChannel) key.channel(), route);
      } else {
        accept();
      }
    } catch (IOException _) {
      key.cancel();
    }
  }

  private void accept() throws IOException {
    SocketChannel client = listener.accept();
    SocketChannel server = SocketChannel.open(target);
    for (SocketChannel channel : List.of(client, server)) {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    }
    client.register(selector, SelectionKey.OP_READ, new Route(server, true));
    server.register(selector, SelectionKey.OP_READ, new Route(client, false));
  }

  private void forward(SocketChannel from, Route route) throws IOException {
    if (from.read(buffer.clear()) < 0) {
      from.close();
      route.to.close();
    } else if (route.delayed) {
      ByteBuffer copy = ByteBuffer.allocate(buffer.position()).put(buffer.flip()).flip();
      held.add(new Packet(route.to, copy, System.nanoTime() + delayNanos));
    } else {
      write(route.to, buffer.flip());
    }
  }

  private void release() {
    while (selector.isOpen()) {
      try {
        Packet packet = held.take();
        for (long left; (left = packet.due - System.nanoTime()) > 0; ) {
          LockSupport.parkNanos(left);
        }
        write(packet.to, packet.bytes);
      } catch (IOException | InterruptedException _) {
        // That connection has closed, or the proxy has.
      }
    }
  }

  private static void write(SocketChannel to, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      to.write(bytes);
    }
  }

  @Override
  public void close() throws IOException {
    selector.close();
    listener.close();
    releaser.interrupt();
  }
}
