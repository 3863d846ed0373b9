package dev.sluice.examples;

import static dev.sluice.examples.cases.Cases.LIMIT;
import static dev.sluice.examples.cases.Cases.REMAINING;
import static dev.sluice.examples.cases.Cases.RETRY_AFTER;
import static dev.sluice.examples.harness.Deploying.settings;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Load;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Platform;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import io.restassured.response.Response;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every adapter does on a real Redis. Redis keeps its own time, so periods are longer than a
 * test. The nodes' clock stands still, and a node remembers a refusal until it is moved.
 */
@NeedsRedis
abstract class RedisCases {
  private final List<Running> nodes = new ArrayList<>();
  private RedisServer redis;

  protected abstract Platform platform();

  @BeforeEach
  void startRedis() {
    Probe.reset();
    Probe.at(Instant.now());
    redis = RedisServer.start("rdbcompression no");
  }

  @AfterEach
  void stopAll() throws Exception {
    try {
      for (Running node : nodes) {
        node.close();
      }
    } finally {
      redis.close();
    }
  }

  private Running node(String... lines) throws Exception {
    Map<String, String> settings = settings(lines);
    settings.put("store", redis.url());
    settings.put("store.namespace", "shop");
    // A busy machine must not look like an outage.
    settings.putIfAbsent("store.timeout", "10s");
    Running node = platform().deploy(settings);
    nodes.add(node);
    return node;
  }

  private void nodes(int count, String... lines) throws Exception {
    for (int i = 0; i < count; i++) {
      node(lines);
    }
  }

  /** The nodes in turn, as a load balancer picks them. */
  private Running turn(int request) {
    return nodes.get(request % nodes.size());
  }

  private List<Integer> statuses(int times, String path, String... headers) {
    return IntStream.range(0, times).mapToObj(i -> turn(i).status(path, headers)).toList();
  }

  private static long retryAfter(Response refusal) {
    assertThat(refusal.statusCode()).isEqualTo(429);
    return Long.parseLong(refusal.header(RETRY_AFTER));
  }

  @Test
  void threeNodesAdmitExactlyTheLimitOfParallelRequests() throws Exception {
    nodes(
        3,
        "rule.window.path = /window",
        "rule.window.limit = 40/h",
        "rule.bucket.path = /bucket",
        "rule.bucket.limit = 40/h burst 40");
    for (String path : List.of("/window", "/bucket")) {
      assertThat(Running.inParallel(200, i -> turn(i).request(path)))
          .as(path)
          .containsOnly(200, 429)
          .filteredOn(status -> status == 200)
          .hasSize(40);
    }
    assertThat(Probe.HANDLED).hasValue(80);
  }

  @Test
  void eachKindOfLimitCountsDownAcrossNodesAndKnowsWhenToRetry() throws Exception {
    nodes(
        2,
        "rule.window.path = /window",
        "rule.window.limit = 3/h",
        "rule.bucket.path = /bucket",
        "rule.bucket.limit = 6/h burst 3",
        "rule.quota.path = /quota",
        "rule.quota.limit = 3/calendar-month");
    for (String path : List.of("/window", "/bucket", "/quota")) {
      assertThat(IntStream.range(0, 3).mapToObj(i -> turn(i).get(path).header(REMAINING)))
          .as(path)
          .containsExactly("2", "1", "0");
    }
    assertThat(retryAfter(turn(1).get("/window"))).isBetween(3_540L, 3_600L);
    assertThat(retryAfter(turn(1).get("/bucket"))).isBetween(540L, 600L);
    Instant nextMonth =
        YearMonth.now(ZoneOffset.UTC)
            .plusMonths(1)
            .atDay(1)
            .atStartOfDay()
            .toInstant(ZoneOffset.UTC);
    long untilThen = Duration.between(Instant.now(), nextMonth).toSeconds();
    assertThat(retryAfter(turn(1).get("/quota"))).isBetween(untilThen - 60, untilThen + 1);
  }

  @Test
  void aLeakyBucketLetsRequestsOutInTurnWhicheverNodeHasThem() throws Exception {
    nodes(2, "algorithm = leaky-bucket", "limit = 10/s burst 6", "exclude = /warm-up");
    assertThat(statuses(2, "/warm-up")).containsOnly(200);
    long start = System.nanoTime();
    assertThat(Running.inParallel(6, i -> turn(i).request("/x"))).containsOnly(200);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofMillis(500));
  }

  @Test
  void anUpgradeKeepsTheUsageAndCostsAreChargedWholeOrNotAtAll() throws Exception {
    nodes(
        2,
        "key = user",
        "plan = attribute:plan",
        "limit = 10/h",
        "limit.pro = 20/h",
        "cost = 1, /export:4");
    assertThat(statuses(3, "/export", "X-User", "ann")).containsExactly(200, 200, 429);
    turn(1).get("/x", "X-User", "ann").then().statusCode(200).header(REMAINING, "1");
    assertThat(statuses(3, "/export", "X-User", "ann", "X-Plan", "pro"))
        .containsExactly(200, 200, 429);
    turn(0).get("/export", "X-User", "bob").then().statusCode(200).header(REMAINING, "6");
  }

  @Test
  void refundedLoginsCostNothingAndParallelFailuresEndInALockoutEverywhere() throws Exception {
    nodes(2, "limit = 3/15m", "refund = 2xx", "lockout = 2h");
    for (int i = 1; i <= 6; i++) {
      int sent = i;
      assertThat(turn(i).status("/x")).isEqualTo(200);
      Probe.await("the refund is in", () -> Probe.FINISHED.get() == sent);
    }
    assertThat(Running.inParallel(20, i -> turn(i).request("/x?status=401")))
        .containsOnly(401, 429)
        .filteredOn(status -> status == 401)
        .hasSize(3);
    Probe.await("the failures are settled", () -> Probe.FINISHED.get() == 26);
    for (Running node : nodes) {
      assertThat(retryAfter(node.get("/x"))).isBetween(7_140L, 7_200L);
    }
  }

  @Test
  void oneNodeSeesAndLiftsALockoutThatAnotherImposed() throws Exception {
    String[] rule = {"rule.api.limit = 2/h", "rule.api.lockout = 2h"};
    node(rule);
    var firstNode = Console.bean();
    Running other = node(rule);
    assertThat(other.status("/x")).isEqualTo(200);
    assertThat(firstNode.look("api", "127.0.0.1")).isEqualTo("api: 1 of 2 left");
    assertThat(other.status("/x")).isEqualTo(200);
    assertThat(retryAfter(other.get("/x"))).isEqualTo(7_200);
    assertThat(firstNode.look("api", "127.0.0.1")).matches("api: 0 of 2 left, refused for 7... s");

    firstNode.reset("api", "127.0.0.1");
    Probe.at(Instant.now().plusSeconds(1));
    assertThat(other.statuses(3, "/x")).containsExactly(200, 200, 429);
  }

  @Test
  void aDryRunCountsAcrossNodesAndRefusesNothing() throws Exception {
    String[] rules = {
      "rule.live.limit = 5/h", "rule.trial.limit = 2/h", "rule.trial.mode = dry-run"
    };
    Running watched = node(rules);
    Running other = node(rules[0], rules[1], rules[2], "jmx = false");
    assertThat(other.statuses(2, "/x")).containsOnly(200);
    for (int i = 0; i < 3; i++) {
      watched.get("/x").then().statusCode(200).header(LIMIT, "5");
    }
    assertThat(Console.counts("trial").wouldRefuse()).isEqualTo(3);
    assertThat(other.status("/x")).as("the live rule was charged all along").isEqualTo(429);
  }

  @Test
  void aLongTokenAsTheKeyReachesNeitherRedisNorTheLogs() throws Exception {
    String secret = "s3cr3t";
    String token = "Bearer " + secret.repeat(1_024);
    try (Logs logs = new Logs("")) {
      Running node = node("key = header:Authorization", "limit = 2/h", "lockout = 1h");
      long before = bytesReceived();
      assertThat(node.statuses(3, "/x", "Authorization", token)).containsExactly(200, 200, 429);
      assertThat(bytesReceived() - before).isLessThan(token.length());
      assertThat(node.status("/x", "Authorization", token + "2")).isEqualTo(200);

      assertThat(storedKeysAndValues()).isNotEmpty().noneMatch(text -> text.contains(secret));
      assertThat(Console.bean().getMostRefused()).singleElement().asString().doesNotContain(secret);
      redis.kill();
      assertThat(node.status("/x", "Authorization", token + "3")).isEqualTo(200);
      assertThat(logs.containing("most refused")).isNotEmpty();
      assertThat(logs.containing(secret)).isEmpty();
    }
  }

  private long bytesReceived() {
    String stats = redis.ask(jedis -> jedis.info("stats"));
    return Long.parseLong(stats.replaceFirst("(?s).*total_net_input_bytes:(\\d+).*", "$1"));
  }

  private List<String> storedKeysAndValues() {
    return redis.ask(jedis ->
        jedis.keys("*").stream()
            .map(key -> key + new String(jedis.dump(key), ISO_8859_1))
            .toList());
  }

  @Test
  void aNodeStartsWithoutRedisFollowsEachRulesChoiceAndFindsRedisLater() throws Exception {
    redis.kill();
    Running node =
        node(
            "rule.local.path = /local",
            "rule.local.limit = 2/h",
            "rule.allow.path = /allow",
            "rule.allow.limit = 2/h",
            "rule.allow.on-store-failure = allow",
            "rule.deny.path = /deny",
            "rule.deny.limit = 2/h",
            "rule.deny.on-store-failure = deny");
    assertThat(node.statuses(3, "/local")).containsExactly(200, 200, 429);
    assertThat(node.statuses(3, "/allow")).containsOnly(200);
    Response denied = node.get("/deny");
    denied.then().statusCode(503).contentType("application/problem+json");
    assertThat(denied.header(RETRY_AFTER)).containsOnlyDigits();
    assertThat(Probe.HANDLED).hasValue(5);
    assertThat(Console.counts("allow").storeFailures()).isEqualTo(3);

    redis.restart();
    Probe.await("Redis is found", () -> node.status("/deny") == 200);
    assertThat(node.statuses(2, "/deny")).containsExactly(200, 429);
    assertThat(node.statuses(3, "/allow")).containsExactly(200, 200, 429);
  }

  @ParameterizedTest
  @ValueSource(strings = {"killed", "frozen"})
  void anOutageUnderLoadFailsNoRequestAndEndsByItself(String outage) throws Exception {
    String[] rules = {
      "store.timeout = 500ms",
      "rule.busy.path = /busy",
      "rule.busy.limit = 1000000/h",
      "rule.busy.refund = 2xx",
      "rule.strict.path = /strict",
      "rule.strict.limit = 2/h"
    };
    Load load = new Load(node(rules), "/busy");
    try (load;
        Logs logs = new Logs("dev.sluice.redis")) {
      load.awaitMore(100);
      Runnable begin = outage.equals("killed") ? redis::kill : redis::freeze;
      Runnable end = outage.equals("killed") ? redis::restart : redis::thaw;
      begin.run();
      load.awaitMore(300);
      assertThat(logs.containing("on-store-failure applies")).hasSize(1);
      assertThat(statuses(3, "/strict")).as("counted alone").containsExactly(200, 200, 429);
      end.run();
      Probe.await("Redis is back", () -> !logs.containing("Redis is back").isEmpty());
      load.awaitMore(100);
    }
    assertThat(load.statuses()).containsOnly(200);
    Running other = node(rules);
    assertThat(statuses(1, "/strict")).as("the node that counted alone").containsExactly(429);
    assertThat(other.statuses(1, "/strict")).as("handed over").containsExactly(429);
  }
}
