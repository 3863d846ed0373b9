package dev.sluice.cli;

import static dev.sluice.cli.log.LogLines.line;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ReplayCommandTest {
  private static final String A = "203.0.113.7";
  private static final String HOME = line(A, 0, "GET /", 200);

  @TempDir Path folder;

  private Run replay(String rules, List<String> lines, Object... options) throws IOException {
    Path file = Files.writeString(folder.resolve("sluice.properties"), rules);
    Path log = Files.write(folder.resolve("access.log"), lines);
    return Run.of(Stream.concat(Stream.of("replay", file, log), Stream.of(options)).toArray());
  }

  private JsonNode json(String rules, String... lines) throws IOException {
    return replay(rules, List.of(lines), "--json").json();
  }

  private long refused(String rules, String... lines) throws IOException {
    return json(rules, lines).get("refused").asLong();
  }

  @Test
  void reportsTheCountsAndTheMostRefused() throws IOException {
    String other = line(A, 1, "GET /a?secret=1", 200);
    List<String> log = List.of(HOME, other, other, other, line(A, 2, "OPTIONS *", 200));
    assertThat(replay("limit = 2/min", log, "--json").text())
        .startsWith("{\"requests\": 4, \"skipped\": 1, \"refused\": 2,");
    assertThat(replay("limit = 2/min", log).text())
        .containsPattern("default +4 +2 +1 +1\n")
        .containsPattern("100% +4/min\n")
        .containsPattern("203.0.113.7 +4 +2 +/a \\(2\\)")
        .contains("access.log:5: a request for no path")
        .doesNotContain("secret", "coarse");
  }

  @Test
  void theLoggedStatusSettlesRefundsAndLockouts() throws IOException {
    String rules = "limit = 2/min\nrefund = 3xx, 4xx\nlockout = 1h";
    String good = line(A, 0, "POST /", 302);
    String later = line(A, 600, "POST /", 302);
    String clientLeft = line(A, 0, "POST /", 499);
    assertThat(refused(rules, good, good, good, HOME, later)).isZero();
    assertThat(refused(rules, good, HOME, HOME, later)).isOne();
    assertThat(refused(rules, clientLeft, clientLeft, later)).isOne();
  }

  @Test
  void theLoggedUserAgentReferrerAndProxyFeedTheRules() throws IOException {
    String bot = HOME + " \"/from\" \"a GPTBot\" \"192.0.2.1\"";
    String person = HOME.replace("- - ", "- ann ") + " \"-\" \"Firefox\" \"192.0.2.2\"";
    String[] log = {bot, bot, person, person, person};
    assertThat(refused("limit = 1/min\nwhen = header:User-Agent is *Bot", log)).isOne();
    assertThat(refused("limit = 1/min\nunless = header:Referer", log)).isEqualTo(2);
    assertThat(refused("limit = 2/min\nkey = user", log)).isOne();
    assertThat(refused("limit = 2/min", log)).isEqualTo(3);
    assertThat(refused("limit = 2/min\ntrusted-proxies = " + A, log)).isOne();
  }

  @Test
  void theLoggedQueryFeedsKeysConditionsAndCosts() throws IOException {
    String[] log = {HOME, line(A, 0, "GET /?n=2", 200), line(A, 0, "GET /?n=2", 200)};
    assertThat(refused("limit = 1/min", log)).isEqualTo(2);
    assertThat(refused("limit = 1/min\nkey = query:n", log)).isOne();
    assertThat(refused("limit = 1/min\nwhen = query:n", log)).isOne();
    assertThat(refused("limit = 4/min\ncost = query:n", log)).isOne();
  }

  @Test
  void aDryRunIsEnforcedSoWhatItRefusesCostsNothingElsewhere() throws IOException {
    JsonNode report =
        json("rule.a.limit = 1/min\nrule.a.mode = dry-run\nrule.b.limit = 2/min", HOME, HOME, HOME);
    assertThat(report.at("/rules/0/dryRun").asBoolean()).isTrue();
    assertThat(report.at("/rules/0/refused").asInt()).isEqualTo(2);
    assertThat(report.at("/rules/1/refused").asInt()).isZero();
  }

  @Test
  void aLaterStageIsSizedForRequestsThatAnEarlierOneRefuses() throws IOException {
    JsonNode late =
        json("rule.a.limit = 1/min\nrule.b.limit = 1/min\nrule.b.key = user", HOME, HOME, HOME)
            .at("/rules/1");
    assertThat(late.get("refused").asInt()).isZero();
    assertThat(late.at("/sizing/0/smallest/2/limit").asString()).isEqualTo("3/min");
    assertThat(late.get("notes").toString()).contains("no line of the log names one");
  }

  @Test
  void namesTheRulesThatTheLogCannotFeed() throws IOException {
    String rules =
        """
        rule.key.key = header:X-Api-Key | ip
        rule.key.limit = 1/min
        rule.agent.unless = header:User-Agent
        rule.agent.limit = 1/min
        rule.tokens.final-cost = attribute:tokens
        rule.tokens.limit = 1/min
        rule.code.key = class:com.example.Missing
        rule.code.limit = 1/min
        rule.busy.limit = 1 at once
        rule.mail.path = none
        rule.mail.limit = 1/min
        rule.fast.limit = 5/s, 2 at once
        """;
    assertThat(replay(rules, List.of(HOME, HOME)).text())
        .contains(
            "\n0 would have been refused",
            "key: the log does not hold header:x-api-key",
            "agent: the log does not hold header:user-agent",
            "tokens: the log does not hold attribute:tokens",
            "code: the log does not hold function",
            "busy: it limits requests at once",
            "mail: only annotations and code",
            "too coarse for 5/s",
            "requests at once is not replayed");
  }

  @Test
  void anExcludedEndingFreesOnlyWhatWasServed() throws IOException {
    String rules = "limit = 1/min\nexclude = *.css";
    String served = line(A, 0, "GET /a.css", 200);
    String missing = line(A, 0, "GET /b.css", 404);
    assertThat(refused(rules, served, served, served)).isZero();
    // The first is taken on trust, and the second uses the allowance.
    assertThat(refused(rules, missing, missing, missing)).isOne();
  }

  @Test
  void rulesSeeThePathBelowTheContextPath() throws IOException {
    List<String> log =
        Stream.of("/shop/login", "/shop//login", "/shopping/login", "/login")
            .map(path -> line(A, 0, "GET " + path, 200))
            .toList();
    JsonNode report =
        replay("limit = 1/min\npath = /login", log, "--json", "--context-path", "shop/").json();
    assertThat(report.get("outside").asInt()).isEqualTo(2);
    assertThat(report.at("/rules/0/matched").asInt()).isEqualTo(2);
  }

  @Test
  void neverTouchesTheConfiguredStore() throws IOException {
    Path counts = folder.resolve("counts");
    String redis = "store.namespace = a\nstore = redis-socket://" + folder.resolve("none");
    assertThat(refused("limit = 1/min\nstore = file:" + counts, HOME, HOME)).isOne();
    assertThat(counts).doesNotExist();
    assertThat(refused("limit = 1/min\non-store-failure = allow\n" + redis, HOME, HOME)).isOne();
  }

  @Test
  void textFromALogStaysText() throws IOException {
    String hostile = "<img/src=x>\\x1b[2J\u202e&";
    String line = line(A, 0, "GET /" + hostile + "%0d", 200).replace("- - ", "- " + hostile + " ");
    List<String> log = List.of(line, line, "\u001b]0;<img>");
    Path page = folder.resolve("report.html");
    String rules = "limit = 1/min\nkey = user";
    assertThat(replay(rules, log, "--html", page).text())
        .contains("/<img/src=x>\\x1b[2J\\u202e&\\x0d")
        .doesNotContain("\u001b", "\u202e", "\r");
    assertThat(Files.readString(page))
        .contains("/&lt;img/src=x&gt;\\x1b[2J\\u202e&amp;", "limit 1/min")
        .doesNotContain("<img", "\u001b", "\u202e", "<script", "http:", "https:", "url(");
    Run json = replay(rules, log, "--json");
    assertThat(json.text().strip()).matches("[ -~]+");
    assertThat(json.json().at("/skippedLines/0/text").asString()).isEqualTo(log.getLast());
  }

  @Test
  void saysWhatIsWrongWithItsArguments() throws IOException {
    Path log = folder.resolve("access.log");
    List<String> lines = List.of(HOME);
    assertThat(replay("limit = 1/s", lines, "--html", log).failure(2)).contains("would overwrite");
    assertThat(log).content().isEqualToIgnoringNewLines(HOME);
    assertThat(replay("limit = 1/s", lines, log).failure(2)).contains("named twice");
    assertThat(replay("limit = 1/s", lines, folder.resolve("b")).failure(1))
        .contains("Cannot read");
    assertThat(replay("limt = 1/s", lines).failure(1)).contains("did you mean limit");
    assertThat(replay("limit = 1/s", List.of("no"), "--json").out()).startsWith("{\"error\": ");
  }

  @Test
  void theSampleRulesCatchTheSampleLogsPasswordGuesser() throws IOException {
    List<String> log = Run.of("sample", "--lines", 12_000).text().lines().toList();
    JsonNode report = replay(Files.readString(Path.of("sample.properties")), log, "--json").json();
    assertThat(report.get("requests").asInt()).isEqualTo(12_000);
    assertThat(report.at("/rules/1/mostRefused/0/client").asString()).isEqualTo("198.51.100.23");
  }

  @Test
  void warnsWhenAllRequestsComeFromOneAddress() throws IOException {
    assertThat(replay("limit = 1/min", Collections.nCopies(100, HOME)).text())
        .contains("If that is your proxy");
  }

  @Test
  void showsProgressOnlyOnceARunIsLongAndThenWipesIt() throws IOException {
    StringWriter terminal = new StringWriter();
    AtomicLong now = new AtomicLong();
    try (Progress progress = new Progress(new PrintWriter(terminal), true, now::get)) {
      InputStream in = progress.watch(new ByteArrayInputStream(new byte[4_000_000]), 4_000_000);
      assertThat(in.readNBytes(1_000_000)).isNotEmpty();
      assertThat(terminal.toString()).isEmpty();
      now.set(1_000_000_000);
      assertThat(in.read(new byte[1_000_000])).isPositive();
      assertThat(terminal.toString()).endsWith("Replaying: 2 MB, 50.0%");
      progress.measuring(0.1);
      now.set(2_000_000_000);
      progress.measuring(0.25);
      assertThat(terminal.toString()).endsWith("Measuring clients: 25%").doesNotContain("10%");
    }
    assertThat(terminal.toString()).endsWith(" \r");
  }
}
