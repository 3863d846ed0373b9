package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// Asks a server about itself, through `probe.lua`. Some services refuse a command without a key,
/// so each question names one: the shard's marker, which also shows whether it has lost its data.
final class Probe {
  /// A proxy that routes by the first key passes them all by chance once in 65,536 times at most.
  private static final int TRIAL_SLOTS = 16;

  private static final Pattern EVICTS =
      Pattern.compile("(?ms)^maxmemory:[1-9].*^maxmemory_policy:((?:allkeys|volatile)[a-z-]*)");

  private final Script script = Script.of(Script.text("probe.lua"));
  private final KeyNames names;
  private final int slot;
  private final LongSupplier clock;
  private final String marker;
  private String dataId = "";
  private volatile long dataLostAt;

  Probe(KeyNames names, int slot, LongSupplier clock) {
    this.slot = slot;
    this.clock = clock;
    this.names = names;
    this.marker =
        IntStream.iterate(0, i -> i + 1)
            .mapToObj(Integer::toString)
            .filter(tag -> SlotHash.getSlot(tag) == slot)
            .findFirst()
            .map(names::marker)
            .orElseThrow();
  }

  String marker() {
    return marker;
  }

  int slot() {
    return slot;
  }

  /// Reads the marker, which is a random text, and writes it for ten more minutes.
  ///
  /// @param reconnected whether a missing marker means lost data. Otherwise someone has flushed it
  /// @throws Failure unless the server takes writes, and answers in time
  void mark(Connection connection, boolean reconnected, Duration patience) {
    String found = ask(connection, List.of(marker), UUID.randomUUID().toString(), patience);
    if (reconnected && !dataId.isEmpty() && !found.equals(dataId)) {
      dataLostAt = Math.max(dataLostAt + 1, clock.getAsLong());
    }
    dataId = found;
  }

  /// When the shard last came back without its data, or 0.
  long dataLostAt() {
    return dataLostAt;
  }

  /// The server's `INFO`, or nothing if it will not tell.
  String info(Connection connection, Duration patience) {
    return ask(connection, List.of(marker), "INFO", patience);
  }

  /// The eviction policy by which the server may drop counters, or nothing.
  static String evictionPolicy(String info) {
    Matcher policy = EVICTS.matcher(info);
    return policy.find() ? policy.group(1) : "";
  }

  /// Whether one script may have keys of several slots. One address can hide many shards, and some
  /// such services call themselves standalone, so the marker must be seen from other slots too.
  boolean spansSlots(Connection connection, String info, Duration patience) {
    try {
      return !info.contains("cluster_enabled:1")
          && IntStream.range(0, TRIAL_SLOTS)
              .mapToObj(i -> List.of(names.marker("trial" + i), marker))
              .allMatch(keys -> ask(connection, keys, "", patience).equals(dataId));
    } catch (Failure failure) {
      if (failure.mayHaveRun()) {
        throw failure;
      }
      return false;
    }
  }

  private String ask(Connection connection, List<String> keys, String question, Duration patience) {
    return new String(connection.ask(script, keys, question.getBytes(UTF_8), patience), UTF_8);
  }
}
