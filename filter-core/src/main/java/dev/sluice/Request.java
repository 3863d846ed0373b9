package dev.sluice;

import org.jspecify.annotations.Nullable;

/** An HTTP request, as a key, plan or cost function sees it under either adapter. */
public interface Request {
  /** The method, such as {@code GET}. */
  String method();

  /** The decoded path below the context path, without parameters or a trailing slash. */
  String path();

  /** The first line of a header. */
  @Nullable String header(String name);

  /** The cookie of this name, unless there are two that differ. */
  @Nullable String cookie(String name);

  /**
   * The value in the query string, unless there are two that differ. A form's body is never read.
   */
  @Nullable String query(String name);

  /** The name of the authenticated user. */
  @Nullable String user();

  /** Whether the authenticated user has a role. */
  boolean hasRole(String role);

  /** A servlet request's attribute, or a JAX-RS request's property. */
  @Nullable Object attribute(String name);

  /** The client's address, read through the trusted proxies. */
  String clientAddress();

  /** The client's address as a key: for IPv6, its whole {@code ipv6-prefix} network. */
  String clientNetwork();

  /**
   * The adapter's own request, an {@code HttpServletRequest} or {@code ContainerRequestContext}, if
   * it is of this type.
   */
  <T> @Nullable T unwrap(Class<T> type);
}
