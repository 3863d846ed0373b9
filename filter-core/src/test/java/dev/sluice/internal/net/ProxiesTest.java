package dev.sluice.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
  private static Client client(String header, String peer, String... lines) {
    return new Proxies(AddressSet.parse(List.of("10.0.0.0/8", "127.0.0.1")), header, 32, 64)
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
          X-Forwarded-For | 192.0.2.1,                                      | 192.0.2.1   | true
          X-Forwarded-For | 203.0.113.7,,10.0.0.2                           | 203.0.113.7 | true
          X-Forwarded-For | 203.0.113.8, ,10.0.0.2                          | 203.0.113.8 | true
          X-Forwarded-For | , 10.0.0.2                                      | 10.0.0.2    | true
          X-Forwarded-For | ', ,'                                           | 10.0.0.1    | false
          Forwarded       | for=203.0.113.7, ,for=10.0.0.2,                 | 203.0.113.7 | true
          CloudFront-Viewer-Address | 2001:db8:1:1:a:b:c:d:46532            | 2001:db8:1:1:a:b:c:d | true
          cloudfront-viewer-address | 2001:db8:3::1:50112                   | 2001:db8:3::1 | true
          CloudFront-Viewer-Address | 2001:db8::1:2:3:4:443                 | 2001:db8::1:2:3:4 | true
          CloudFront-Viewer-Address | [2001:db8::1]:443                     | 2001:db8::1 | true
          CloudFront-Viewer-Address | 203.0.113.7:46532                     | 203.0.113.7 | true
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

  @ParameterizedTest
  @CsvSource({
    "2001:0:4136:e378:8000:63bf:3fff:fdd2, 32, 192.0.2.45",
    "2001:0:4136:e378:8000:63bf:34ff:8ef8, 32, 203.0.113.7",
    "2001:0:1:2:0:1234:34ff:8ef8,          32, 203.0.113.7",
    "2002:cb00:7107:abcd::1,               32, 203.0.113.7",
    "2001:0:4136:e378:8000:63bf:34ff:8ef8, 24, 203.0.113.0/24",
    "203.0.113.7,                          24, 203.0.113.0/24",
    "64:ff9b::203.0.113.7,                 24, 64:ff9b::cb00:7100/120",
    "2001:db8::1,                          24, 2001:db8::/64"
  })
  void anIpv4ClientCountsByItsOwnNetworkThroughATunnelToo(String peer, int prefix, String network) {
    Proxies proxies = new Proxies(AddressSet.parse(List.of()), "X-Real-IP", prefix, 64);
    Client client = proxies.clientOf(peer, _ -> List.of());
    assertThat(client.key().value()).hasToString(network);
    assertThat(proxies.keyOf(network)).isEqualTo(client.key());
  }

  @ParameterizedTest
  @CsvSource({
    "192.168.0.9, true, true",
    "fe80::1,     true, true",
    "::1,         true, true",
    "100.64.0.9,  false, true",
    "100.128.0.9, false, false",
    "203.0.113.7, false, false",
    "nonsense,    false, false"
  })
  void aCarriersRangeIsNotPrivateButMayHoldAForgottenProxy(
      String peer, boolean isPrivate, boolean mayBeProxy) {
    Client client = client("X-Forwarded-For", peer, "192.0.2.1");
    assertThat(client.isPrivate()).isEqualTo(isPrivate);
    assertThat(client.isUntrustedPrivatePeer()).isEqualTo(mayBeProxy);
  }

  @Test
  void proxiesCompareByValue() {
    Proxies proxies = new Proxies(AddressSet.parse(List.of("::1")), "Forwarded", 32, 64);
    assertThat(proxies)
        .isEqualTo(new Proxies(AddressSet.parse(List.of("0::1/128")), "Forwarded", 32, 64))
        .isNotEqualTo(new Proxies(proxies.trusted(), "Forwarded", 24, 64));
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
