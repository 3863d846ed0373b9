package dev.sluice.bench;

import org.openjdk.jmh.infra.BenchmarkParams;

/** The words that tables and the chart use for JMH's methods and parameters. */
final class Labels {
  static final String NEW_KEYS = "every key new";
  static final String DIRECT = "by address";

  private Labels() {}

  static String keys(int count) {
    return "%,d keys".formatted(count);
  }

  static String load(BenchmarkParams params) {
    String load =
        switch (method(params)) {
          case "knownKey" -> keys(number(params, "keys"));
          case "newKey" -> NEW_KEYS;
          case "keyAlone" -> "making the key";
          case "direct" -> DIRECT;
          case "proxied" -> "behind a proxy";
          case "keyed" -> "%,d-byte header".formatted(number(params, "bytes"));
          case "paidApi" -> "paid API";
          case "feature" -> params.getParam("feature");
          default -> method(params);
        };
    return params.getThreads() == 1 ? load : load + ", " + params.getThreads() + " threads";
  }

  static String subject(BenchmarkParams params) {
    return switch (method(params)) {
      case "keyAlone" -> "none";
      case "paidApi", "feature" -> "Sluice";
      case "rules" -> counted(number(params, "rules"), "rule");
      case "exempt" -> counted(number(params, "ranges"), "range");
      default -> limiter(params.getParam("limiter"));
    };
  }

  static String limiter(String name) {
    return switch (name) {
      case "sluice", "token-bucket" -> "Sluice token bucket";
      case "leaky-bucket" -> "Sluice leaky bucket";
      case "sluice-window", "sliding-window" -> "Sluice sliding window";
      case "bucket4j" -> "Bucket4j";
      case "bucket4j-ungrouped" -> "Bucket4j (no /64)";
      case "bucket4j-batching" -> "Bucket4j (batching)";
      case "tomcat" -> "Tomcat";
      case "jetty" -> "DoSFilter (no headers)";
      case "redisson" -> "Redisson";
      default -> throw new IllegalArgumentException(name);
    };
  }

  private static String counted(int count, String noun) {
    return "Sluice, %,d %s%s".formatted(count, noun, count == 1 ? "" : "s");
  }

  private static int number(BenchmarkParams params, String name) {
    return Integer.parseInt(params.getParam(name));
  }

  private static String method(BenchmarkParams params) {
    return params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1);
  }
}
