package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;

/** A Redis of the benchmark's own, on a free loopback port and with no persistence. */
final class RedisProcess implements AutoCloseable {
  private final int port;
  private final Process process;

  RedisProcess() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String binary = System.getenv().getOrDefault("REDIS_SERVER", "redis-server");
    process =
        new ProcessBuilder(binary, "--bind", "127.0.0.1", "--port", "" + port, "--save", "")
            .redirectErrorStream(true)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    BufferedReader log = process.inputReader(UTF_8);
    if (log.lines().noneMatch(line -> line.contains("Ready to accept connections"))) {
      throw new IOException(binary + " did not start");
    }
  }

  int port() {
    return port;
  }

  /** The processor time that the server has used, in the kernel too. */
  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  String url() {
    return "redis://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
