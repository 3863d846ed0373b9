package dev.sluice.cli.replay;

import dev.sluice.cli.log.Skipped;
import java.time.Instant;
import java.util.List;

/// What some rules would have done to the requests of a log. Its names are those of the JSON.
///
/// @param skipped the lines that hold no HTTP request for a path
/// @param outside the requests that were for another application
public record Report(
    long requests,
    long skipped,
    long refused,
    long outside,
    Instant from,
    Instant to,
    List<Rule> rules,
    List<NotReplayed> notReplayed,
    List<String> notes,
    List<Skipped.Example> skippedLines,
    Traffic traffic) {

  /// One rule. A client is one value of its key.
  public record Rule(
      String name,
      String limits,
      String key,
      boolean dryRun,
      long matched,
      long refused,
      long delayed,
      long clients,
      long clientsRefused,
      List<Sizing> sizing,
      List<RefusedClient> mostRefused,
      List<String> notes) {}

  /// A rule that the log cannot feed.
  public record NotReplayed(String name, String reason) {}

  /// How large one limit would have had to be.
  ///
  /// @param plan empty for the plain limits
  /// @param measure `count`, or a bucket's `burst`
  /// @param inForce that measure of the limit as it is written
  public record Sizing(
      String plan,
      String limit,
      String measure,
      long inForce,
      List<Smallest> smallest,
      List<Peaks> peaks) {}

  /// The smallest count or burst that leaves a share of the clients untouched.
  ///
  /// @param untouched such as `99.9%`
  /// @param limit the whole limit with that count
  public record Smallest(String untouched, long count, String limit) {}

  /// How many clients peaked within a range, both ends included.
  public record Peaks(long from, long to, long clients) {}

  /// A client that was refused, with the address of its first refused request.
  public record RefusedClient(
      String client, String address, long requests, long refused, List<RefusedPath> paths) {}

  /// A path, and how often at least a client was refused there.
  public record RefusedPath(String path, long refused) {}

  /// Requests and refusals in equal steps of time.
  public record Traffic(Instant start, long stepSeconds, List<Long> requests, List<Long> refused) {}
}
