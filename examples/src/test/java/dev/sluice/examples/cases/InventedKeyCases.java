package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Logs;
import dev.sluice.examples.harness.Probe;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A client that sends a new key with each request, to get a fresh allowance.
public interface InventedKeyCases extends Cases {

  private int status(String address, String key) throws Exception {
    return app().raw("GET", "/x", XFF + ": " + address, "X-Key: " + key);
  }

  private int passedOfNewKeys(int count, String address, String prefix) throws Exception {
    int passed = 0;
    for (int i = 0; i < count; i++) {
      passed += status(address, prefix + i) == 200 ? 1 : 0;
    }
    return passed;
  }

  @Test
  default void anAddressThatInventsKeysSoonStandsInForThem() throws Exception {
    deploy("key = header:X-Key", "limit = 2/h", PROXY);
    assertThat(status("198.51.100.1", "known")).isEqualTo(200);
    try (Logs logs = new Logs("dev.sluice")) {
      assertThat(passedOfNewKeys(500, "203.0.113.7", "invented")).isEqualTo(102);
      assertThat(logs.containing("keys-per-address"))
          .singleElement()
          .asString()
          .contains("203.0.113.7");
    }
    assertThat(passedOfNewKeys(5, "203.0.113.8", "other")).as("another address").isEqualTo(5);
    for (String counted : List.of("known", "invented0")) {
      assertThat(List.of(status("203.0.113.7", counted), status("203.0.113.7", counted)))
          .as(counted)
          .containsExactly(200, 429);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cookie:sid", "query:key", "header:X-Key + ip", "user | header:X-Key"})
  default void everyKeyThatAClientCanInventIsGuarded(String key) throws Exception {
    deploy("key = " + key, "limit = 1/h", "keys-per-address = 2", PROXY);
    assertThat(
            IntStream.range(0, 5)
                .mapToObj(i ->
                    app()
                        .status(
                            "/x?key=" + i,
                            XFF,
                            "2001:db8::" + i,
                            "Cookie",
                            "sid=" + i,
                            "X-Key",
                            "k" + i)))
        .containsExactly(200, 200, 200, 429, 429);
  }

  @ParameterizedTest
  @CsvSource({"1/min, 61", "1/day, 601"})
  default void aKeyCountsAsNewUntilItIsWholeAgainAndForTenMinutesAtMost(String limit, int seconds)
      throws Exception {
    deploy("key = header:X-Key", "limit = " + limit, "keys-per-address = 3", PROXY);
    assertThat(passedOfNewKeys(6, "203.0.113.7", "first")).isEqualTo(4);
    Probe.at(seconds / 2.0);
    assertThat(passedOfNewKeys(3, "203.0.113.7", "early")).isZero();
    Probe.at(seconds);
    assertThat(passedOfNewKeys(3, "203.0.113.7", "later")).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"2, 10.0.0.9", "2, 127.0.0.1", "unlimited, 203.0.113.7"})
  default void aGatewayMayBringAnyNumberOfKeys(String most, String address) throws Exception {
    deploy("key = header:X-Key", "limit = 1/h", "keys-per-address = " + most, PROXY);
    assertThat(passedOfNewKeys(105, address, "k")).isEqualTo(105);
  }

  @Test
  default void anOfficeOfLightUsersNeverMeetsTheGuard() throws Exception {
    deploy("key = cookie:sid", "limit = 100/min burst 100", PROXY);
    for (int i = 0; i < 600; i++) {
      // Each of 300 users sends a request every five seconds: far more than one address may.
      Probe.at(i / 60.0);
      assertThat(app().raw("GET", "/x", XFF + ": 203.0.113.7", "Cookie: sid=" + i % 300))
          .isEqualTo(200);
    }
    assertThat(Console.bean().look("default", "299")).contains("99 of 100");
  }
}
