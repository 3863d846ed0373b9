package dev.sluice.examples.cases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.examples.harness.Adapter;
import dev.sluice.examples.harness.Connections;
import dev.sluice.examples.harness.Console;
import dev.sluice.examples.harness.Container;
import dev.sluice.examples.harness.Container.Option;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.War;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Both adapters in a WAR, beside what a container or a framework does to a request.
public interface ContainerCases extends WarCases {

  /// Starts behind the container's own reader of forwarding headers, or behind Spring's.
  private void startBehind(String reader, Adapter adapter, String... lines) throws Exception {
    if (reader.equals("Spring")) {
      War war =
          new War()
              .filter(
                  "forwarded", "org.springframework.web.filter.ForwardedHeaderFilter", Map.of());
      start(adapter.install(war, lines));
    } else {
      start(adapter.install(new War(), lines), Option.FORWARDED_HEADERS);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "Spring, FILTER, none", "Spring, FILTER, 127.0.0.1", "Spring, FEATURE, none",
        "Spring, FEATURE, 127.0.0.1",
    "container, FILTER, none", "container, FILTER, 127.0.0.1", "container, FEATURE, none",
        "container, FEATURE, 127.0.0.1"
  })
  default void noReaderOfForwardingHeadersLetsAClientChooseItsAddress(
      String reader, Adapter adapter, String trusted) throws Exception {
    startBehind(
        reader,
        adapter,
        "limit = 1/min",
        "exempt = 198.51.100.0/24",
        "trusted-proxies = " + trusted);
    assertThat(
            Stream.of("192.0.2.1", "192.0.2.2", "198.51.100.1")
                .map(claimed -> app().status("/x", XFF, claimed + ", 203.0.113.7")))
        .containsExactly(200, 429, 429);
    assertThat(app().status("/x", XFF, "203.0.113.8"))
        .as("another client of the proxy")
        .isEqualTo(200);
  }

  @ParameterizedTest
  @EnumSource
  default void aClientThatTheContainerFoundIsExemptWhateverElseTheProxySends(Adapter adapter)
      throws Exception {
    startBehind("container", adapter, "limit = 1/min", "exempt = 198.51.100.0/24");
    assertThat(app().statuses(3, "/x", XFF, "198.51.100.5", "X-Real-IP", "198.51.100.5"))
        .containsOnly(200);
    assertThat(Console.bean().explain("GET", "/x", "198.51.100.5", "X-Real-IP: 198.51.100.5"))
        .contains("exempt");
  }

  @ParameterizedTest
  @EnumSource
  default void anUndeployTurnsAwayTheRequestsThatWait(Adapter adapter) throws Exception {
    start(adapter.install(new War(), "algorithm = leaky-bucket", "limit = 1/15s burst 5"));
    try (Connections requests = new Connections(6, app(), "/x")) {
      // One passes and one finds the bucket full, so the other four wait.
      assertThat(requests.nextAnswers(2)).containsExactlyInAnyOrder(200, 429);
      Container.undeploy(app());
      assertThat(requests.nextAnswers(4)).containsOnly(503);
    }
    assertThat(Probe.HANDLED).hasValue(1);
  }

  @Test
  default void anEventStreamSettlesWhenItEnds() throws Exception {
    start(Adapter.FEATURE.install(new War(), "limit = 1/h", "refund = 2xx"));
    try (Connections stream = new Connections(1, app(), "/events")) {
      awaitHeld(1);
      assertThat(app().status("/x")).as("while the stream is open").isEqualTo(429);
      Probe.release();
      Probe.await("the refund is in", () -> app().status("/x") == 200);
      assertThat(stream.nextAnswers(1)).containsOnly(200);
    }
  }
}
