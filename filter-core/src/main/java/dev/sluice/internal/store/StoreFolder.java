package dev.sluice.internal.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/// The folder of a file store, which has one owner at a time, and whose files only that user can
/// read.
final class StoreFolder implements Closeable {
  /// Another store has the folder.
  static final class InUse extends IOException {
    private static final long serialVersionUID = 1L;
  }

  interface Contents {
    void writeTo(FileChannel file) throws IOException;
  }

  private final Path path;
  private final boolean posix;
  private final List<FileChannel> locks = new ArrayList<>();

  StoreFolder(Path path) {
    this.path = path;
    this.posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  Path counts() {
    return path.resolve("counts");
  }

  private Path draft() {
    return path.resolve("counts.new");
  }

  /// Makes the folder if need be, becomes its owner, and makes sure that it takes new files.
  void claim() throws IOException {
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path, permissions("rwx------"));
    }
    // Closing any channel to a file drops the whole process's lock on it. So a second store in this
    // JVM is turned away at the first file, and the lock on the second keeps other processes out.
    lock("jvm.lock");
    lock("process.lock");
    createDraft().close();
    Files.delete(draft());
  }

  private void lock(String name) throws IOException {
    FileChannel file = open(path.resolve(name), CREATE);
    locks.addFirst(file);
    try {
      if (file.tryLock() == null) {
        throw new InUse();
      }
    } catch (OverlappingFileLockException _) {
      throw new InUse();
    }
  }

  /// Replaces the file of counts in one step, or else leaves it as it was.
  void replaceCounts(Contents contents) throws IOException {
    try {
      try (FileChannel file = createDraft()) {
        contents.writeTo(file);
      }
      Files.move(draft(), counts(), ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft());
    }
    if (posix) {
      try (FileChannel entries = FileChannel.open(path, READ)) {
        entries.force(true);
      }
    }
  }

  private FileChannel createDraft() throws IOException {
    Files.deleteIfExists(draft());
    return open(draft(), CREATE_NEW);
  }

  private FileChannel open(Path file, OpenOption how) throws IOException {
    return FileChannel.open(file, Set.of(how, WRITE), permissions("rw-------"));
  }

  private FileAttribute<?>[] permissions(String mode) {
    return posix
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  /// Gives the folder up.
  @Override
  public void close() throws IOException {
    for (FileChannel lock : locks) {
      lock.close();
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
