package dev.sluice.cli.replay;

import static dev.sluice.cli.log.LogLines.line;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.log.Logs;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Rehearsal;
import java.io.ByteArrayInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Holds the figures to plain counts, on generated logs.
class ReplayTest {
  private record Hit(String address, long second, int status, long written) {}

  private record Settings(String name, Map<String, String> settings) implements Deployment {}

  private static final long ROOMY = 100 << 20;
  private static final List<Hit> HITS = generate();
  private static final byte[] LOG =
      HITS.stream()
          .sorted(Comparator.comparingLong(Hit::written))
          .map(it -> line(it.address, it.second, "GET /" + it.status, it.status))
          .collect(joining("\n"))
          .getBytes(UTF_8);

  /// Some 1,100 clients in two hours, of whom a few send most. Lines are written up to a minute
  /// late.
  private static List<Hit> generate() {
    Random random = new Random(7);
    List<Hit> hits = new ArrayList<>();
    for (int i = 0; i < 9_000; i++) {
      int client = (int) (1_200 * Math.pow(random.nextDouble(), 4));
      long second = random.nextInt(7_200);
      hits.add(
          new Hit(
              "198.18." + client / 256 + "." + client % 256,
              second,
              random.nextBoolean() ? 200 : 401,
              second + random.nextInt(61)));
    }
    hits.sort(Comparator.comparingLong(Hit::second));
    return hits;
  }

  private static Report replay(String limit, String more, long heapBytes) throws Exception {
    return replay(LOG, limit, more, heapBytes);
  }

  private static Report replay(byte[] log, String limit, String more, long heapBytes)
      throws Exception {
    Map<String, String> settings = new HashMap<>(Map.of("limit", limit));
    for (String setting : more == null ? new String[0] : more.split(" ", -1)) {
      settings.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    Rehearsal rules = Rehearsal.of(new Settings("all", settings));
    try (Logs logs = new Logs(Map.of("log", new ByteArrayInputStream(log)));
        Replay replay = new Replay(rules, logs, path -> path, heapBytes)) {
      return replay.run(List.of(), _ -> {});
    }
  }

  private static Report.Rule rule(String limit, String more) throws Exception {
    return replay(limit, more, ROOMY).rules().getFirst();
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "2, 10", "5, 60", "20, 900", "100, 3600"})
  void aWindowRefusesWhatAPlainExactCountDoes(int count, int seconds) throws Exception {
    Map<String, Deque<Long>> passed = new HashMap<>();
    Set<String> clientsRefused = new HashSet<>();
    long refused = 0;
    for (Hit hit : HITS) {
      Deque<Long> recent = passed.computeIfAbsent(hit.address, _ -> new ArrayDeque<>());
      recent.removeIf(second -> second <= hit.second - seconds);
      if (recent.size() < count) {
        recent.add(hit.second);
      } else {
        refused++;
        clientsRefused.add(hit.address);
      }
    }
    Report.Rule rule = rule(count + "/" + seconds + "s", null);
    assertThat(rule.matched()).isEqualTo(HITS.size());
    assertThat(rule.clients()).isEqualTo(passed.size());
    assertThat(rule.refused()).isPositive().isEqualTo(refused);
    assertThat(rule.clientsRefused()).isEqualTo(clientsRefused.size());
  }

  @ParameterizedTest
  @CsvSource({
    "3/min,",
    "3/15m,",
    "3/h, slices=10",
    "30/h burst 3,",
    "3/calendar-hour, zone=Asia/Kolkata",
    "30/min burst 3 delay 2, refund=none",
    "3/15m, refund=2xx",
    "3/5m, lockout=10m refund=2xx",
    "9/min, cost=3"
  })
  void eachSuggestedLimitIsTheSmallestThatSparesItsShare(String limit, String more)
      throws Exception {
    Report.Rule rule = rule(limit, more);
    List<Report.Smallest> smallest = rule.sizing().getFirst().smallest();
    long[] mayRefuse = {rule.clients() / 100, rule.clients() / 1000, 0};
    for (int i = 0; i < mayRefuse.length; i++) {
      Report.Smallest it = smallest.get(i);
      String lower =
          it.limit().contains("burst")
              ? it.limit().replace("burst " + it.count(), "burst " + (it.count() - 1))
              : it.limit().replace(it.count() + "/", (it.count() - 1) + "/");
      lower = lower.replace("burst 1 delay 2", "burst 1 delay 1");
      assertThat(rule(it.limit(), more).clientsRefused())
          .as("%s", it)
          .isLessThanOrEqualTo(mayRefuse[i]);
      assertThat(rule(lower, more).clientsRefused()).as(lower).isGreaterThan(mayRefuse[i]);
    }
  }

  @Test
  void theChartsAddUpToTheTotals() throws Exception {
    Report report = replay("7/min", null, ROOMY);
    Report.Rule rule = report.rules().getFirst();
    List<Report.Peaks> peaks = rule.sizing().getFirst().peaks();
    assertThat(peaks.stream().mapToLong(Report.Peaks::clients).sum()).isEqualTo(rule.clients());
    assertThat(peaks.stream().filter(it -> it.from() > 7).mapToLong(Report.Peaks::clients).sum())
        .isEqualTo(rule.clientsRefused());
    assertThat(report.traffic().refused().stream().mapToLong(it -> it).sum())
        .isEqualTo(rule.refused());
    assertThat(report.traffic().stepSeconds()).isEqualTo(60);
    assertThat(report.traffic().requests().get(17))
        .isEqualTo(HITS.stream().filter(it -> it.second / 60 == 17).count());
  }

  /// Every tenth client comes 3 times and is refused twice, and the first comes 2,000 times more.
  @Test
  void measuresEveryClientWithNoRoomInTheHeap() throws Exception {
    byte[] log =
        Stream.of(
                IntStream.range(0, 30_000),
                IntStream.range(0, 6_000).map(i -> i % 3_000 * 10),
                IntStream.range(0, 2_000).map(_ -> 0))
            .flatMapToInt(it -> it)
            .mapToObj(i -> line("198.18." + i / 256 + "." + i % 256, 0, "GET /%C3%A9", 200))
            .collect(joining("\n"))
            .getBytes(UTF_8);
    Report.Rule rule = replay(log, "1/min", null, 0).rules().getFirst();
    assertThat(rule.clients()).isEqualTo(30_000);
    assertThat(rule.clientsRefused()).isEqualTo(3_000);
    assertThat(rule.sizing().getFirst().smallest())
        .extracting(Report.Smallest::count)
        .containsExactly(3L, 3L, 2_003L);
    assertThat(rule.mostRefused().getFirst())
        .isEqualTo(
            new Report.RefusedClient(
                "198.18.0.0",
                "198.18.0.0",
                2_003,
                2_002,
                List.of(new Report.RefusedPath("/é", 2_002))));
    assertThat(rule.notes()).isEmpty();
  }

  @Test
  void clientsThatAreShownAlikeComeInOneOrder() throws Exception {
    byte[] log =
        IntStream.range(0, 60)
            .mapToObj(i ->
                line("192.0.2.1", 0, "GET /" + i % 30, 200)
                    .replace("- -", "- " + "x".repeat(70) + i % 30))
            .collect(joining("\n"))
            .getBytes(UTF_8);
    assertThat(replay(log, "1/min", "key=user", ROOMY).rules().getFirst().mostRefused())
        .extracting(it -> it.paths().getFirst().path())
        .containsExactly("/0", "/1", "/10", "/11", "/12", "/13", "/14", "/15", "/16", "/17");
  }

  @Test
  void cutsALongPathShort() throws Exception {
    String twice = (line("192.0.2.1", 0, "GET /" + "€".repeat(9_000), 200) + "\n").repeat(2);
    Report.Rule rule = replay(twice.getBytes(UTF_8), "1/min", null, ROOMY).rules().getFirst();
    assertThat(rule.mostRefused().getFirst().paths())
        .containsExactly(new Report.RefusedPath("/" + "€".repeat(199) + "...", 1));
  }

  @Test
  void clientsThatOutgrowTheHeapGiveTheSameReport() throws Exception {
    String more = "lockout=2m refund=2xx";
    assertThat(replay("3/5m", more, 0)).isEqualTo(replay("3/5m", more, ROOMY));
  }
}
