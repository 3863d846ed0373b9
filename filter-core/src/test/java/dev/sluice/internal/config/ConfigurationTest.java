package dev.sluice.internal.config;

import static dev.sluice.internal.config.Configurations.ofFile;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private static final String CLEAN =
      "trusted-proxies = 10.0.0.0/8\nrule.api.limit = 5/min\nrule.api.exclude = /a, /café\nrule.api.mode = dry-run\n";

  private static String faults(String file) {
    Throwable thrown = catchThrowable(() -> ofFile(file));
    assertThat(thrown).isInstanceOf(ConfigurationException.class);
    return thrown.getMessage();
  }

  static Stream<byte[]> spellings() {
    return Stream.concat(
        Stream.of(
                "\uFEFF" + CLEAN,
                "\uFEFF# a comment\n" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", " \t\n\n  "),
                CLEAN.strip(),
                CLEAN.replace(" = ", ":"),
                CLEAN.replace(" = ", "\u00a0=\u00a0"),
                CLEAN
                    .replace("trusted-proxies", "sluice.trustedProxies")
                    .replace("rule.api.limit", "Sluice.RULE.Api.Limit"),
                CLEAN.replace("trusted-proxies", "TRUSTED_PROXIES").replace("dry-run", "DRY_RUN"),
                CLEAN.replace("/a, ", "/a, \\\n   "),
                CLEAN.replace("/a, ", "/a, \\ \n   "),
                CLEAN.replace("/a, ", "/a,\n   # why\n   "),
                CLEAN.replace("/a, ", "/a, # why\n   "),
                CLEAN.replace("/a, ", "/a, # why,\n   "),
                CLEAN.replace("/a, ", "/a, # why \\\n   "),
                CLEAN.replace("/a, ", "/a, \\ # why\n   "),
                CLEAN.replace("/a, /café", "/a,\n   /café # a = b"),
                CLEAN.replace("5/min", "5/min # Åsa keeps a copy in C:\\users\\"),
                CLEAN.replace("\n", "\n\u00a0\n\u00a0 # why\n\u00a0\u00a0"),
                CLEAN.replace("5/min", "5 per minute,"),
                CLEAN.replace("5/min", "\"5/min\"  # five"),
                CLEAN.replace("5/min", "${SLUICE_TEST_UNSET:5/min}"),
                CLEAN.replace("é", "\\u00e9"),
                CLEAN + CLEAN)
            .map(text -> text.getBytes(UTF_8)),
        Stream.of(CLEAN, "\u00a0# why\n" + CLEAN).map(text -> text.getBytes(ISO_8859_1)));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aFileAsPeopleSaveItMeansWhatTheCleanOneDoes(byte[] file) {
    assertThat(ofFile(file).toString().replace(" ", ""))
        .isEqualTo(
            "ruleapi:5/min(slidingwindow);keyip;dryrun;exclude=/a,/café\ntrusted-proxies=10.0.0.0/8\nconfig=classpath:limits.properties");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          limt = 1/s                          => line 2: limt = 1/s: no such setting; did you mean limit?
          api.limit = 1/s                     => did you mean rule.api.limit?
          rule.limit = 1/s                    => as rule.<name>.<setting>
          rule.a.zone = UTC                   => write it with no prefix
          rule.a{b}.limit = 1/s               => a rule's name is
          rule.a.path = /x                    => the rule has no limit
          rule.default.limit = 1/s            => already form a rule named default
          limit = 6/min                       => also set at classpath:limits.properties, line 1
          algorithm = token                   => write one of sliding-window, token-bucket, leaky-bucket
          slices = 1001                       => from 1 to 1000
          path = login                        => such as /login
          path = /a /b                        => put a comma between patterns
          path = /a|/b                        => put a comma between patterns
          path = POST /login                  => methods = POST
          path = /u/:id                       => write a variable as {id}
          burst = 20                          => limit = 10/s burst 20
          headers = false                     => or none
          path = /**/b                        => ** stands only at the end
          path = /api/.*                      => no regular expression
          path = /v[0-9]+/users               => no regular expression
          path = /a%2Ab                       => a star cannot be escaped
          path = /api/                        => did you mean /api/*, with all that is below it? For the one path, write /api
          exclude = /static/                  => did you mean /static/*,
          path = /api/*/                      => did you mean /api/*?
          path = /a?x=1                       => rules see only the path
          path = /u/{id:.*}                   => a variable is a whole segment
          path = /j_security_check            => before any filter
          path =                              => or none for a rule
          when = header:A and header:B or ip  => not both
          when = header:A = 1                 => write is, and or or in words
          when = method is not GET            => under unless
          when = ip is example.com            => host names are never looked up
          when = header:A is "x               => quotes round a whole value
          when = header:A is                  => write a condition as in
          when = role                         => name the role
          when = path is api                  => begins with /
          unless = response-header:A          => there is no response yet
          final-cost = header:X-Cost          => only the application may give this
          limit-from = query:limits           => only the application may give this
          refund-unless = response-header:A   => nothing is refunded
          keys-per-address = 0                => or unlimited
          ipv4-prefix = 33                    => from 1 to 32
          preflight-limit = many              => write a limit as
          rule.a.limit = 0 at once            => from 1 at once
          rule.a.limit = 9/calendar-month     => set store = file:<folder>
          rule.a.limit = 9/25h                => set store = file:<folder>
          limit-from = attribute:limits       => set store = file:<folder>
          methods = PSOT                      => did you mean POST?
          key = heder:X                       => did you mean header?
          key = header                        => write one name after header
          key = ip, user                      => write a + b to combine
          key = ip | user                     => put them last
          key = path:id                       => must hold {id}
          cost = 6                            => a cost of 6 can never fit
          cost = 1000000000001                => from 0 to 1000000000000
          cost = 1,000                        => write one whole number
          plan = attribute:plan               => no plan has a limit
          limit.pro = 9/min                   => nothing chooses a plan
          refund = errors                     => is no status
          lockout = 15                        => as in 15min
          exempt = example.com                => host names are never looked up
          exempt = 10.0.0.0/33                => from 0 to 32
          headers = ietf                      => did you mean ietf-10?
          mode = dry                          => write one of enforce, dry-run
          ipv6-prefix = 129                   => from 1 to 128
          client-ip-header = A, B             => is no header or cookie name
          refusal.status = 200                => from 400 to 599
          refusal.content-type = a/b\\u000aX:y => write a media type
          cors-origins = example.com          => is no origin
          max-memory = 128                    => from 64KB
          zone = Europe/Berln                 => did you mean Europe/Berlin?
          store = redis://localhost           => add dev.sluice:sluice-redis-store
          store = redis://localhost           => add store.namespace
          store = localhost:6379              => a URL that starts with redis://
          store = ${SLUICE_TEST_UNSET}        => no system property or environment variable is named SLUICE_TEST_UNSET
          store = ${A                         => write a variable as
          config = other.properties           => one file cannot name another
          refusal.body = C:\\users            => a backslash starts an escape
          maxRequestsPerSec = 25              => Jetty's DoSFilter; write limit = 25/s
          ipWhitelist = 10.0.0.1              => write exempt = 10.0.0.1
          bucketDuration = 30                 => Tomcat's RateLimitFilter; write limit = 300/30s
          enforce = false                     => write mode = dry-run
          """)
  void aWrongSettingSaysWhatToWrite(String line, String advice) {
    assertThat(faults("limit = 5/min\n" + line)).contains(advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bucketRequests",
        "statusCode",
        "statusMessage",
        "exposeHeaders",
        "policyName",
        "rateLimitClassName",
        "delayMs",
        "tooManyCode",
        "insertHeaders",
        "remotePort",
        "enabled",
        "throttledRequests",
        "maxWaitMs",
        "throttleMs",
        "maxRequestMs",
        "maxIdleTrackerMs"
      })
  void everySettingOfTheContainersFiltersIsRecognised(String name) {
    assertThat(faults(name + " = 1")).contains("this is a setting of");
  }

  @Test
  void aRefusalBodyKeepsWhatWouldBeACommentElsewhere() {
    assertThat(
            ofFile("limit = 1/s\nSluice.Refusal.Body = You are #1 \\\n  in line # of ten")
                .toString())
        .contains("refusal.body = You are #1 in line # of ten");
  }

  @Test
  void settingsThatTheAlgorithmHasNoUseForAreFaults() {
    assertThat(faults("limit = 1/s burst 2\nslices = 10"))
        .contains("only a sliding window has slices");
    assertThat(faults("limit = 1/s\nalgorithm = leaky-bucket\nrefund = 5xx"))
        .contains("never refunded");
  }

  @Test
  void aBurstMayOutnumberTheWaitingPlacesButNotWaitOverAMinute() {
    String leaky = "algorithm = leaky-bucket\nlimit = ";
    ofFile(leaky + "100/s burst 5000");
    ofFile(leaky + "1/s burst 61\nkey = global");
    assertThat(faults(leaky + "1/s burst 62\nkey = global")).contains("over a minute");
  }

  @Test
  void aCostThatOnlyADearerPlanAffordsIsAllowed() {
    assertThat(
            ofFile("limit = 5/min\ncost = /export:20\nplan = role:pro\nlimit.pro = 50/min")
                .rules
                .values())
        .hasSize(1);
  }

  @Test
  void noPasswordReachesAMessage() {
    String message =
        faults(
            "limit = 1/s\nstore = redis://ann:hunter2@localhost\nstor = redis://:hunter2@localhost\nstore.password = hunter2\nredis://ann:hunter2@localhost\nstore.namespace = redis://localhost?password=hunter2");
    assertThat(message).contains("redis://***@localhost").doesNotContain("hunter2");
  }

  @Test
  void aFileThatIsEmptyUtf16OrHasTooManyRulesNamesTheCause() {
    assertThat(faults("# nothing")).contains("has no settings");
    assertThat(faults("zone = UTC")).contains("there is no rule");
    assertThatThrownBy(() -> ofFile(CLEAN.getBytes(java.nio.charset.StandardCharsets.UTF_16)))
        .hasMessageContaining("save it as UTF-8");
    IntFunction<String> rules =
        count ->
            IntStream.range(0, count)
                .mapToObj(i -> "rule.r" + i + ".limit = 1/s\n")
                .collect(Collectors.joining());
    assertThat(ofFile(rules.apply(1_000)).rules.values()).hasSize(1_000);
    assertThat(faults(rules.apply(1_001))).contains("at most 1000 rules");
  }

  @Test
  void aVariableReadsASystemProperty() {
    assertThat(ofFile("limit = ${java.specification.version}/min").toString())
        .contains(Runtime.version().feature() + "/min");
  }

  @Test
  void aMissingFileIsAFault() {
    Sources sources =
        new Sources(
            Configurations.deployment(Map.of("config", "/no/such/file")),
            RateLimitConfig.builder().build());
    assertThatThrownBy(() -> sources.read(new byte[0]))
        .hasMessageContaining("init-param: config = /no/such/file: no such file");
  }
}
