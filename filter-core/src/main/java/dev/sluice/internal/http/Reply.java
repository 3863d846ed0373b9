package dev.sluice.internal.http;

/** An adapter's response headers. */
public interface Reply {
  void setHeader(String name, String value);

  void addHeader(String name, String value);

  boolean hasHeader(String name);
}
