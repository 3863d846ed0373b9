package dev.sluice.internal.store;

import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.sluice.ConfigurationException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Keeps a memory store's counts in a folder. Decisions never come here: a thread of its own adds
/// what has changed to the file, and writes a fresh file once the old one has doubled.
final class FileStore {
  // Half of the ten seconds that a crash may lose. The rest is for the write itself.
  private static final long INTERVAL_SECONDS = 5;

  private static final long FAILURES_FOR_EACH_WARNING = 60 / INTERVAL_SECONDS;
  private static final long SPARE_BYTES = 1 << 20;

  final MemoryStore memory;

  private final System.Logger log = System.getLogger("dev.sluice");
  private final StoreFolder folder;
  private final AtomicBoolean closing = new AtomicBoolean();

  // For a JVM that exits with the store still open.
  private final Thread exitHook = new Thread(null, this::save, "sluice-file-exit", 0, false);

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform()
              .name("sluice-file")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  /// Null while the file does not hold all that has been taken from the table.
  private @Nullable CountsWriter writer;

  private long rewriteAt;
  private long failures;
  private boolean released;

  private FileStore(StoreFolder folder, MemoryStore memory) {
    this.folder = folder;
    this.memory = memory;
  }

  /// Reads a folder's counts, and keeps them there until their memory store is closed.
  ///
  /// @throws ConfigurationException with the cause, and with the counts untouched
  static FileStore open(Path path, long maxBytes, @Nullable LongSupplier clock) {
    StoreFolder folder = new StoreFolder(path);
    boolean started = false;
    try {
      folder.claim();
      FileStore store = new FileStore(folder, read(folder.counts(), maxBytes, clock));
      store.start();
      started = true;
      return store;
    } catch (IOException e) {
      throw new ConfigurationException(List.of("store = file:" + path + ": " + advice(folder, e)));
    } finally {
      if (!started) {
        release(folder);
      }
    }
  }

  private static MemoryStore read(Path file, long maxBytes, @Nullable LongSupplier clock)
      throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16)) {
      return CountsReader.read(in, maxBytes, clock);
    } catch (NoSuchFileException _) {
      return new MemoryStore(maxBytes, clock);
    }
  }

  private static String advice(StoreFolder folder, IOException failure) {
    return switch (failure) {
      case FileHeader.Unreadable e ->
          "the file %s %s. Put back a copy that this Sluice wrote, or move the file away to start with no counts"
              .formatted(folder.counts(), e.getMessage());
      case StoreFolder.InUse _ ->
          "the folder is in use by another process, filter or limiter. Stop that one, or give each a folder of its own";
      case FileAlreadyExistsException e -> e.getFile() + " is not a folder";
      case AccessDeniedException e ->
          "the user %s has no permission for %s. Give that user the folder, or name another"
              .formatted(System.getProperty("user.name"), e.getFile());
      default -> "the folder cannot be used: " + failure;
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A save reports its own failure.
  private void start() {
    long forgotten = memory.census().values().stream().mapToLong(Census.Share::evictions).sum();
    if (forgotten > 0) {
      log.log(WARNING, about(forgotten + " counts did not fit max-memory, and are forgotten"));
    }
    Runtime.getRuntime().addShutdownHook(exitHook);
    memory.onClose(this::close);
    thread.scheduleAtFixedRate(this::save, INTERVAL_SECONDS, INTERVAL_SECONDS, SECONDS);
  }

  /// Brings the file up to date, or logs why it could not.
  synchronized void save() {
    if (released) {
      return;
    }
    try {
      CountsWriter current = writer;
      writer = null;
      writer = current != null && appended(current) ? current : rewrite();
      if (failures > 0) {
        log.log(INFO, about("the counts are being saved again"));
      }
      failures = 0;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (failures++ % FAILURES_FOR_EACH_WARNING == 0 || closing.get()) {
        log.log(
            WARNING,
            about(
                "cannot save the counts ("
                    + e
                    + "). Limits still hold, but a restart would go back to the last save"));
      }
    }
  }

  /// Returns false if the file has grown too long, or is no longer the one that was written.
  private boolean appended(CountsWriter current) throws IOException {
    try (FileChannel file = FileChannel.open(folder.counts(), WRITE)) {
      // The last save is never the longer kind, so that a stop is quick and needs little room.
      if (file.size() != current.size() || (current.size() > rewriteAt && !closing.get())) {
        return false;
      }
      current.write(file);
      return true;
    } catch (NoSuchFileException _) {
      return false;
    }
  }

  private CountsWriter rewrite() throws IOException {
    CountsWriter fresh = new CountsWriter(memory);
    folder.replaceCounts(fresh::write);
    rewriteAt = 2 * fresh.size() + SPARE_BYTES;
    return fresh;
  }

  private void close() {
    if (closing.getAndSet(true)) {
      return;
    }
    // Not on the caller's thread: an interrupt there would close the file half way.
    CompletableFuture<?> last = CompletableFuture.runAsync(this::saveAndRelease, thread);
    thread.shutdown();
    last.join();
    thread.close();
    try {
      Runtime.getRuntime().removeShutdownHook(exitHook);
    } catch (IllegalStateException _) {
      // The JVM is exiting already, and the hook will find nothing to do.
    }
  }

  private synchronized void saveAndRelease() {
    save();
    released = true;
    release(folder);
  }

  private static void release(StoreFolder folder) {
    try {
      folder.close();
    } catch (IOException _) {
      // The lock files hold nothing, and a lock goes with its channel even if closing fails.
    }
  }

  private String about(String message) {
    return "Sluice file:" + folder + ": " + message;
  }
}
