package dev.sluice.spi;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which store to count in.
 *
 * @param url {@code memory}, {@code file:} and a folder, or a shared store's URL, which may hold a
 *     password
 * @param namespace shared by the nodes that share counts
 * @param timeout how long a shared store may leave a call unanswered
 * @param maxBytes the budget for counters in this process
 * @param clock a clock in place of the system's, in nanoseconds since the epoch
 * @param provider opens the store where it was given in code; {@code url} is then only its name
 */
public record StoreSettings(
    String url,
    String namespace,
    Duration timeout,
    long maxBytes,
    @Nullable LongSupplier clock,
    @Nullable StoreProvider provider) {
  public static final String MEMORY = "memory";
  public static final Duration DEFAULT_TIMEOUT = Duration.ofMillis(100);

  private static final String FILE = "file:";
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_.-]{1,64}");

  /** Settings for the store that the URL names. */
  public StoreSettings(
      String url, String namespace, Duration timeout, long maxBytes, @Nullable LongSupplier clock) {
    this(url, namespace, timeout, maxBytes, clock, null);
  }

  /** The same settings for a store that was given in code. */
  public StoreSettings in(StoreProvider provider) {
    return new StoreSettings(provider.toString(), namespace, timeout, maxBytes, clock, provider);
  }

  public boolean shared() {
    return isShared(url);
  }

  /** Whether a value of {@code store} names a shared store, which needs a namespace. */
  public static boolean isShared(String url) {
    return !url.equalsIgnoreCase(MEMORY) && !isFile(url);
  }

  private static boolean isFile(String url) {
    return url.regionMatches(true, 0, FILE, 0, FILE.length());
  }

  /**
   * The folder that a value of {@code store} names, as an absolute path; null for another store.
   *
   * @throws IllegalArgumentException with what to write instead
   */
  public static @Nullable Path folderOf(String url) {
    if (!isFile(url)) {
      return null;
    }
    String folder = url.substring(FILE.length()).strip();
    if (folder.isEmpty() || folder.matches("(?s)(~|[\"']|//(?!/)).*")) {
      throw new IllegalArgumentException(
          "write file: and then a folder, with no ~, quotes or host, as in file:counts or file:/var/lib/shop/counts");
    }
    try {
      return Path.of(folder.replaceFirst("^/+(?=[A-Za-z]:)", "")).toAbsolutePath();
    } catch (InvalidPathException e) {
      throw new IllegalArgumentException("that is no folder's name: " + e.getReason());
    }
  }

  /** Returns a namespace or a rule's name, if it can stand as it is in a key, header or page. */
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "a name is 1 to 64 ASCII letters, digits, dots, hyphens or underscores");
    }
    return name;
  }

  /** Hides whatever in a setting's value could be a password: a URL's user part and query. */
  public static String redact(String text) {
    int scheme = text.indexOf("://");
    int start = scheme < 0 ? 0 : scheme + 3;
    int at = text.lastIndexOf('@');
    String shown = at < start ? text : text.substring(0, start) + "***" + text.substring(at);
    int query = text.indexOf('?');
    if (scheme < 0 || query < 0) {
      return shown;
    }
    return query < at
        ? text.substring(0, start) + "***"
        : shown.substring(0, shown.indexOf('?')) + "?***";
  }

  @Override
  public String toString() {
    if (shared()) {
      return redact(url) + " (namespace " + namespace + ")";
    }
    return isFile(url) ? FILE + folderOf(url) : MEMORY;
  }
}
