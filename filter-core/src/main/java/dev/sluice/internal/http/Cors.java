package dev.sluice.internal.http;

import dev.sluice.Request;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets the scripts of the configured origins read the limit headers and a refusal. */
final class Cors {
  private static final String ALLOW_ORIGIN = "Access-Control-Allow-Origin";

  private Cors() {}

  /** The configured origin that the request is from, {@code *}, or null. */
  static @Nullable String originOf(Request request, Set<String> origins) {
    String sent = origins.isEmpty() ? null : request.header("Origin");
    if (sent == null) {
      return null;
    }
    String origin = sent.toLowerCase(Locale.ROOT);
    return origins.contains(origin) ? origin : origins.contains("*") ? "*" : null;
  }

  static void exposeHeaders(Reply reply) {
    reply.addHeader("Access-Control-Expose-Headers", LimitHeaders.NAMES);
  }

  /** A refusal never reaches the application's own CORS filter, unless that came first. */
  static void allow(String origin, Reply reply) {
    if (!reply.hasHeader(ALLOW_ORIGIN)) {
      reply.setHeader(ALLOW_ORIGIN, origin);
      if (!origin.equals("*")) {
        reply.setHeader("Access-Control-Allow-Credentials", "true");
      }
    }
  }
}
