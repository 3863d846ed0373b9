package dev.sluice.cli.log;

import dev.sluice.spi.IpAddress;
import org.jspecify.annotations.Nullable;

/// What one line of an access log holds.
public sealed interface Line {
  /// An HTTP request for a path. What the log gives as `-`, or nobody asked for, is null.
  ///
  /// @param second since the epoch
  /// @param peer the loopback address for a Unix socket, as rules see it
  /// @param path decoded, as rules see it
  record Request(
      long second,
      IpAddress peer,
      @Nullable String user,
      String method,
      String path,
      @Nullable String rawQuery,
      int status,
      Format format,
      @Nullable String referrer,
      @Nullable String agent,
      @Nullable String forwardedFor)
      implements Line {}

  /// Why a line is of no use.
  enum Skip implements Line {
    NO_REQUEST("no HTTP request"),
    NO_PATH("a request for no path"),
    NO_ADDRESS("the first field is no IP address"),
    UNREADABLE("cut short, or not in a known format"),
    TOO_LONG("longer than 64 KB"),
    BLANK("blank");

    public final String reason;

    Skip(String reason) {
      this.reason = reason;
    }
  }
}
