package dev.sluice.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
  @ParameterizedTest
  @CsvSource({
    "203.0.113.7, 203.0.113.7",
    "' 203.0.113.7:5001 ', 203.0.113.7",
    "0.0.0.0, 0.0.0.0",
    "::FFFF:192.0.2.1, 192.0.2.1",
    "[::ffff:c000:201]:80, 192.0.2.1",
    "[0:0:0:0:0:0:0:1], ::1",
    "fe80::1%eth0, fe80::1",
    "[fe80::1%25en0]:_port, fe80::1",
    "::, ::",
    "1::, 1::",
    "1:2:3:4:5:6:7::, 1:2:3:4:5:6:7:0",
    "2001:0DB8:0:0:1:0:0:1, 2001:db8::1:0:0:1",
    "1:0:0:2:0:0:0:3, 1:0:0:2::3",
    "1:2:3:4:5:6:1.2.3.4, 1:2:3:4:5:6:102:304"
  })
  void hasOneSpelling(String text, String spelled) {
    assertThat(Address.parse(text)).hasToString(spelled);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost",
        "unknown",
        "1.2.3",
        "1.2.3.4.5",
        "1.2.3.256",
        "010.1.1.1",
        "1.2.3.4:",
        "1.2.3.4:x",
        "1.2.3.4:123456",
        "1.2.3.1234",
        "16909060",
        "١.٢.٣.٤",
        "1.2.3.4 5",
        ":",
        ":::",
        ":1::",
        "1:::2",
        "1::2::3",
        "1:2:3:4:5:6:7",
        "1:2:3:4:5:6:7:8:9",
        "1:2:3:4:5:6:7:8::",
        "1:2:3:4:5:6:7:1.2.3.4",
        "12345::",
        "1::2:",
        "::g",
        "[::1",
        "[::1]x",
        "[1.2.3.4]",
        "::1.2.3"
      })
  void refusesWhatIsNoAddress(String text) {
    assertThat(Address.parse(text)).isNull();
  }

  @Property(tries = 500, seed = "6")
  void agreesWithTheJdkOnLiterals(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    String full =
        random
            .ints(8, 0, 65_536)
            .mapToObj(group -> Integer.toHexString(random.nextBoolean() ? 0 : group))
            .collect(Collectors.joining(":"));
    Address address = Address.parse(full);
    assertThat(InetAddress.getByName(address.toString())).isEqualTo(InetAddress.getByName(full));
    assertThat(Address.parse(address.toString())).isEqualTo(address);
  }

  @ParameterizedTest
  @CsvSource({
    "64, 2001:db8:aaaa:bbbb::/64",
    "56, 2001:db8:aaaa:bb00::/56",
    "72, 2001:db8:aaaa:bbbb:cc00::/72",
    "128, 2001:db8:aaaa:bbbb:cccc::1"
  })
  void groupsIpv6ByItsPrefix(int prefix, String network) {
    assertThat(Network.of(Address.parse("2001:db8:aaaa:bbbb:cccc::1"), 32, prefix).toString())
        .isEqualTo(network);
  }

  @ParameterizedTest
  @CsvSource({
    "10.255.255.255, true",
    "11.0.0.0, false",
    "9.255.255.255, false",
    "172.31.0.1, true",
    "172.32.0.1, false",
    "::1, true",
    "fd00::1, true",
    "fe00::1, false",
    "198.51.100.0, true",
    "198.51.100.255, true",
    "198.51.101.0, false",
    "2001:db8:ffff::, true",
    "2001:db9::, false",
    "192.0.2.1, true",
    "192.0.2.2, false"
  })
  void aSetHoldsItsRanges(String address, boolean held) {
    AddressSet set =
        AddressSet.parse(
            List.of(
                "10.1.0.0/16",
                "Private",
                "10.0.0.0/24",
                "198.51.100.9/24",
                "2001:db8::/32",
                "192.0.2.1"));
    assertThat(set.contains(Address.parse(address))).isEqualTo(held);
  }

  @ParameterizedTest
  @CsvSource({
    "::/0, ffff::1",
    "::ffff:0:0/96, 9.9.9.9",
    "::/64, ::1:0:0:0",
    "::/80, ::1",
    "0.0.0.0/0, 255.0.0.1",
    "e000::/3, ff02::1"
  })
  void aRangeMayBeWide(String range, String address) {
    assertThat(AddressSet.parse(List.of(range)).contains(Address.parse(address))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"::/0, 9.9.9.9", "::/64, 9.9.9.9", "::/0, ::ffff:9.9.9.9", "0.0.0.0/0, ::1"})
  void aRangeHoldsNothingOfTheOtherFamily(String range, String address) {
    assertThat(AddressSet.parse(List.of(range)).contains(Address.parse(address))).isFalse();
  }

  @Test
  void setsCompareByWhatTheyHold() {
    AddressSet set = AddressSet.parse(List.of("::/0", "10.0.0.0/8", "192.0.2.1"));
    AddressSet same = AddressSet.parse(List.of("192.0.2.1/32", "10.1.2.3/8", "10.9.9.9", "::/0"));
    assertThat(set).isEqualTo(same).hasSameHashCodeAs(same);
    assertThat(set).isNotEqualTo(AddressSet.parse(List.of("::/0", "10.0.0.0/9", "192.0.2.1")));
  }

  @Property(tries = 100, seed = "8")
  void aSetOfRangesOfEveryLengthAgreesWithComparingBits(@ForAll long seed) {
    Random random = new Random(seed);
    // A few bits away from one address, so that ranges nest and part at every depth.
    BigInteger centre = new BigInteger(128, random).setBit(127);
    Supplier<BigInteger> near =
        () ->
            centre
                .flipBit(random.nextInt(127))
                .flipBit(random.nextInt(127))
                .flipBit(random.nextInt(127));
    Function<BigInteger, Address> address =
        n -> new Address(n.shiftRight(64).longValue(), n.longValue());
    Map<BigInteger, Integer> ranges = new HashMap<>();
    for (int i = random.nextInt(200); i > 0; i--) {
      BigInteger first = near.get();
      ranges.put(first, random.nextInt(129 - first.xor(centre).bitLength(), 129));
    }
    AddressSet set =
        AddressSet.parse(
            ranges.keySet().stream().map(n -> address.apply(n) + "/" + ranges.get(n)).toList());
    Stream.concat(ranges.keySet().stream(), Stream.generate(near).limit(200))
        .forEach(n ->
            assertThat(set.contains(address.apply(n)))
                .isEqualTo(
                    ranges.keySet().stream()
                        .anyMatch(r -> r.xor(n).bitLength() <= 128 - ranges.get(r))));
  }

  @Property(tries = 200, seed = "7")
  void aSetAgreesWithCheckingEachRange(@ForAll long seed) {
    Random random = new Random(seed);
    List<int[]> ranges =
        Stream.generate(() -> new int[] {random.nextInt(256), random.nextInt(26, 33)})
            .limit(random.nextInt(30))
            .toList();
    boolean ipv6 = random.nextBoolean();
    IntFunction<String> spell = n -> ipv6 ? "2001:db8::" + Integer.toHexString(n) : "192.0.2." + n;
    AddressSet set =
        AddressSet.parse(
            ranges.stream().map(r -> spell.apply(r[0]) + "/" + (r[1] + (ipv6 ? 96 : 0))).toList());
    for (int i = 0; i < 256; i++) {
      int last = i;
      assertThat(set.contains(Address.parse(spell.apply(i))))
          .isEqualTo(ranges.stream().anyMatch(r -> (r[0] ^ last) >> (32 - r[1]) == 0));
    }
  }
}
