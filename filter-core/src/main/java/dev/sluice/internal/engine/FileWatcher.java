package dev.sluice.internal.engine;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.monitor.Log;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Applies a file once it has changed and then stood still. It compares content, because times miss
 * quick edits and a directory watch misses the link that Kubernetes swaps.
 */
final class FileWatcher {
  private static final long POLL_MILLIS = 1_000;

  private final ConfigFile file;
  private final Function<byte[], String> apply;
  private final Log log;

  // Null stands for a file that could not be read.
  private byte @Nullable [] lastSeen;
  private byte @Nullable [] lastTried;

  FileWatcher(ConfigFile file, byte[] inForce, Function<byte[], String> apply, Log log) {
    this.file = file;
    this.apply = apply;
    this.log = log;
    this.lastSeen = inForce;
    this.lastTried = inForce;
  }

  /** Starts polling, and returns what stops it. */
  Runnable start(String threadName) {
    CountDownLatch stop = new CountDownLatch(1);
    Thread thread = new Thread(() -> pollUntil(stop), threadName);
    thread.setDaemon(true);
    thread.start();
    return () -> {
      stop.countDown();
      try {
        thread.join(5 * POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    };
  }

  private void pollUntil(CountDownLatch stop) {
    try {
      while (!stop.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        poll();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized void poll() {
    byte[] bytes = readOrNull();
    boolean still = Arrays.equals(bytes, lastSeen);
    lastSeen = bytes;
    if (still && !Arrays.equals(bytes, lastTried)) {
      attempt(bytes);
    }
  }

  synchronized String reloadNow() {
    lastSeen = readOrNull();
    return attempt(lastSeen);
  }

  private String attempt(byte @Nullable [] bytes) {
    lastTried = bytes;
    try {
      return apply.apply(bytes != null ? bytes : file.read());
    } catch (RuntimeException e) {
      String why =
          "the last good rules stay in force. "
              + (e instanceof ConfigurationException ? e.getMessage() : e);
      log.warn(why);
      return why;
    }
  }

  private byte @Nullable [] readOrNull() {
    try {
      return file.read();
    } catch (ConfigurationException e) {
      return null;
    }
  }
}
