package dev.sluice.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  private static Client client(String header, String peer, String... lines) {
    return new Proxies(AddressSet.parse(List.of("10.0.0.0/8", "127.0.0.1")), header, 64)
        .clientOf(peer, name -> name.equals(header) ? List.of(lines) : List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          X-Forwarded-For | 192.0.2.1, 203.0.113.7, 10.0.0.2                | 203.0.113.7 | true
          X-Forwarded-For | 10.0.0.3,10.0.0.2                               | 10.0.0.3    | true
          X-Forwarded-For | junk, 203.0.113.7                               | 203.0.113.7 | true
          X-Forwarded-For | 192.0.2.1, junk, 10.0.0.2                       | 10.0.0.2    | false
          X-Forwarded-For | 192.0.2.1,                                      | 10.0.0.1    | false
          X-Forwarded-For | ''                                              | 10.0.0.1    | false
          X-Real-IP       | 203.0.113.7                                     | 203.0.113.7 | true
          Forwarded       | for=192.0.2.1, proto=https;For="[2001:db8::1]:4711";by=10.0.0.9 | 2001:db8::1 | true
          Forwarded       | for="192.0.2.1, for=203.0.113.7                 | 203.0.113.7 | true
          Forwarded       | for="192.0.2.1, for="203.0.113.7:1"             | 203.0.113.7 | true
          Forwarded       | for=203.0.113.7;host="x,for=192.0.2.1;a=b"      | 203.0.113.7 | true
          Forwarded       | for=203.0.113.7;host="\\",for=192.0.2.1;a=\\""  | 203.0.113.7 | true
          Forwarded       | for=203.0.113.7, for=10.0.0.2                   | 203.0.113.7 | true
          Forwarded       | for=203.0.113.7;for=192.0.2.1                   | 10.0.0.1    | false
          Forwarded       | for=192.0.2.1, for=_hidden                      | 10.0.0.1    | false
          Forwarded       | for=192.0.2.1, proto=https                      | 10.0.0.1    | false
          """)
  void theClientIsTheLastHopThatIsNotTrusted(
      String header, String line, String address, boolean wellForwarded) {
    Client client = client(header, "10.0.0.1", line);
    assertThat(client.address()).hasToString(address);
    assertThat(client.origin() == Client.Origin.FORWARDED).isEqualTo(wellForwarded);
  }

  @Test
  void clientsBehindNat64AreNotOneNetwork() {
    assertThat(client("X-Real-IP", "64:ff9b::192.0.2.1").key())
        .isNotEqualTo(client("X-Real-IP", "64:ff9b::198.51.100.9").key());
  }

  @Test
  void linesAreReadFromTheLast() {
    assertThat(
            client("X-Forwarded-For", "10.0.0.1", "192.0.2.1", "203.0.113.7", "10.0.0.2").address())
        .hasToString("203.0.113.7");
  }

  @Test
  void aPeerWithNoAddressIsLoopbackButOneWithNonsenseIsNot() {
    assertThat(client("X-Forwarded-For", "", "203.0.113.7").address()).hasToString("203.0.113.7");
    assertThat(client("X-Forwarded-For", null).address()).hasToString("127.0.0.1");
    assertThat(client("X-Forwarded-For", "nonsense", "203.0.113.7"))
        .isEqualTo(client("X-Forwarded-For", "other nonsense"))
        .matches(client -> client.origin() == Client.Origin.DOUBTFUL);
  }
}
