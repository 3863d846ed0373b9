package dev.sluice.bench;

/** What stands in front of an empty endpoint in the HTTP benchmark. */
enum Variant {
  BARE("no filter"),
  HEADERS("headers only"),
  SLUICE("Sluice"),
  VALVE("Sluice's Valve"),
  BUCKET4J("Bucket4j"),
  REFUSED("Sluice refusing");

  final String label;

  Variant(String label) {
    this.label = label;
  }

  /** Its context's path. All have one length, so that no request is longer than another. */
  String path() {
    return "/" + name().substring(0, 4);
  }

  int status() {
    return this == REFUSED ? 429 : 200;
  }

  /** Whether each request takes one from {@code X-RateLimit-Remaining}. */
  boolean counts() {
    return this == SLUICE || this == VALVE || this == BUCKET4J;
  }
}
