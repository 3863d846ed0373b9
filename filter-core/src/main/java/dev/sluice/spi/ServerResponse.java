package dev.sluice.spi;

import org.jspecify.annotations.Nullable;

/// The headers of a server's response, as an adapter shows them to Sluice.
public interface ServerResponse {
  /// Sets a header, in place of any lines that it had.
  void setHeader(String name, String value);

  /// Adds a line of a header.
  void addHeader(String name, String value);

  /// The first line of a header, whoever set it. Sluice asks for `Content-Type` in this way too.
  @Nullable String header(String name);

  /// Whether headers set during [Admission#finish] would still be sent. If so, Sluice puts back
  /// those that the application has cleared.
  default boolean isOpen() {
    return false;
  }
}
