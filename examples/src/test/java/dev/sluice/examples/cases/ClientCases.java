package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Logs;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Whose allowance a request uses: addresses behind proxies, and keys that a client sends.
public interface ClientCases extends Cases {
  private List<Integer> statusesFrom(String... forwardedFor) {
    return Arrays.stream(forwardedFor).map(value -> app().status("/x", XFF, value)).toList();
  }

  @Test
  default void spellingsOfOneClientShareAnAllowance() throws Exception {
    deploy("limit = 1/min", PROXY);
    assertThat(statusesFrom("203.0.113.9:5001", "203.0.113.9:5002")).containsExactly(200, 429);
    assertThat(statusesFrom("192.0.2.1, 203.0.113.7", "192.0.2.2, 203.0.113.7", "203.0.113.8"))
        .containsExactly(200, 429, 200);
    assertThat(statusesFrom("192.0.2.1", "::ffff:192.0.2.1", "::ffff:192.0.2.2"))
        .containsExactly(200, 429, 200);
    assertThat(statusesFrom("2001:db8:0:1::1", "[2001:DB8:0:1::2]:80", "2001:db8:0:2::1"))
        .containsExactly(200, 429, 200);
    assertThat(app().raw("GET", "/x", XFF + ": 192.0.2.50", XFF + ": 198.51.100.1")).isEqualTo(200);
    assertThat(app().raw("GET", "/x", XFF + ": 192.0.2.51", XFF + ": 198.51.100.1")).isEqualTo(429);
  }

  @Test
  default void withNoProxyTrustedTheHeaderIsIgnoredAndExemptsNobody() throws Exception {
    try (Logs logs = new Logs("dev.sluice")) {
      deploy("limit = 1/min", "exempt = private");
      assertThat(statusesFrom("192.0.2.1, 203.0.113.7", "192.0.2.2, 203.0.113.7", "203.0.113.8"))
          .containsExactly(200, 429, 429);
      assertThat(app().statuses(2, "/x")).as("the peer itself is exempt").containsOnly(200);
      assertThat(logs.containing("is not in trusted-proxies")).hasSize(1);
    }
  }

  @Test
  default void anAbsentKeyFallsBackToTheAddressAndCannotPoseAsOne() throws Exception {
    deploy("limit = 1/min", "key = header:X-Key", PROXY);
    assertThat(
            List.of(
                app().status("/x", XFF, "192.0.2.1"),
                app().status("/x", XFF, "192.0.2.2"),
                app().status("/x", XFF, "192.0.2.1", "X-Key", " "),
                app().status("/x", XFF, "192.0.2.3", "X-Key", "192.0.2.4"),
                app().status("/x", XFF, "192.0.2.4")))
        .containsExactly(200, 200, 429, 200, 200);
  }

  @Test
  default void cookiesAndQueriesAreKeysHoweverTheyAreEncoded() throws Exception {
    deploy("limit = 1/min", "key = cookie:sid | query:key");
    assertThat(app().status("/x", "Cookie", "a=1; sid=abc")).isEqualTo(200);
    assertThat(app().status("/x", "Cookie", "sid=\"abc\"")).isEqualTo(429);
    assertThat(app().status("/x?key=abc")).isEqualTo(200);
    assertThat(app().status("/x?a=1&%6bey=%61bc")).isEqualTo(429);
  }

  @Test
  default void aDecoyBeforeAKeyEarnsNoFreshAllowance() throws Exception {
    deploy("limit = 1/min", "key = cookie:sid | query:key");
    assertThat(app().status("/x?key=decoy1&key=abc")).isEqualTo(200);
    assertThat(app().status("/x?key=decoy2&key=abc")).isEqualTo(429);
    assertThat(app().status("/x", "Cookie", "sid=decoy3; sid=abc")).isEqualTo(429);
  }

  @Test
  default void strangeTextFromAClientIsNeverAServerError() throws Exception {
    deploy("limit = 1000/min", "key = cookie:a + header:X-Key + ip", PROXY, "exempt = 10.0.0.0/8");
    for (String text :
        List.of(
            "",
            ",",
            "\"",
            "[",
            "[]:",
            "::::",
            "1.2.3.4.5",
            "%",
            "\u00ff\u00fe",
            "unknown",
            ",".repeat(2_000),
            "1.1.1.1,".repeat(250))) {
      assertThat(app().raw("GET", "/x", XFF + ": " + text, "X-Key: " + text, "Cookie: a=" + text))
          .as(text)
          .isIn(200, 400);
    }
  }

  @Test
  default void emptyElementsOfAForwardingHeaderAreSkipped() throws Exception {
    deploy("limit = 1/min", "trusted-proxies = private");
    assertThat(statusesFrom("203.0.113.7,,10.0.0.2", "203.0.113.8, ,10.0.0.2", "203.0.113.7"))
        .containsExactly(200, 200, 429);
  }

  @Test
  default void anIpv6RangeExemptsNoIpv4Client() throws Exception {
    deploy("limit = 1/min", "exempt = ::/0", PROXY);
    assertThat(statusesFrom("2001:db8::1", "2001:db8::1", "203.0.113.7", "203.0.113.7"))
        .containsExactly(200, 200, 200, 429);
  }

  @Test
  default void spellingsOfOneAuthorizationSchemeShareAnAllowance() throws Exception {
    deploy("limit = 2/min", "key = header:Authorization");
    assertThat(
            Stream.of("Bearer t1", "Bearer t1", "bearer t1", "BEARER t1", "Bearer  t1", "Bearer T1")
                .map(value -> app().status("/x", "Authorization", value)))
        .containsExactly(200, 200, 429, 429, 429, 200);
  }
}
