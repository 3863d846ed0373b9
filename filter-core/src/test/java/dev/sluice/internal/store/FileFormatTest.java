package dev.sluice.internal.store;

import static dev.sluice.internal.store.StoreContract.limit;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Format 1 must open in every later version, so its fixture never changes.
class FileFormatTest {
  private static final Path FIXTURE = Path.of("src/test/resources/file-format-1.hex");

  private record Numeric(long high, long low) implements Key.Bits {}

  static final Policy WINDOW = limit("5/h").named("window").build();
  static final Policy TOKEN = limit("1/min burst 10").named("token").build();
  static final Policy LEAKY =
      limit("1/min burst 10").named("leaky").algorithm(Algorithm.LEAKY_BUCKET).build();
  static final Policy QUOTA = limit("1000/calendar-month").named("quota").build();
  static final Policy LOGIN = limit("1/s").named("login").lockout(ofMinutes(30)).build();
  static final Key ALICE = new Key(Key.USER, "alice");
  static final Key RESET = new Key(Key.USER, "reset");
  static final Key LONG = new Key(Key.GIVEN, "Zoë 日本 ".repeat(20));
  static final Key ADDRESS = new Key(Key.ADDRESS, new Numeric(1, 2));
  static final Key PARDONED = new Key(Key.USER, "bob at home", "bob");

  private final AtomicLong now =
      new AtomicLong(StoreContract.nanos(StoreContract.START) + SECONDS.toNanos(150));

  private static byte[] fixture() throws IOException {
    return HexFormat.of()
        .parseHex(
            Files.readAllLines(FIXTURE).stream()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.joining()));
  }

  private static Charge look(MemoryStore store, Policy policy, Key key, long cost) {
    Charge charge = new Charge(policy, key, cost);
    store.look(charge);
    return charge;
  }

  @Test
  void formatOneOpensWhole() throws IOException {
    MemoryStore store = StoreFiles.read(fixture(), now::get);
    assertThat(look(store, WINDOW, ALICE, 1).remaining()).isEqualTo(2);
    assertThat(look(store, WINDOW, ALICE, 3).retryAfter()).isEqualTo(ofSeconds(3_450));
    assertThat(look(store, WINDOW, ALICE, 4).retryAfter()).isEqualTo(ofSeconds(3_460));
    assertThat(look(store, WINDOW, ALICE, 5).retryAfter()).isEqualTo(ofSeconds(3_470));
    assertThat(look(store, TOKEN, ADDRESS, 1).resetAfter()).isEqualTo(ofSeconds(210));
    assertThat(look(store, LEAKY, LONG, 1).delay()).isEqualTo(ofSeconds(30));
    assertThat(look(store, QUOTA, ALICE, 1).remaining()).isEqualTo(700);
    assertThat(look(store, QUOTA, RESET, 1).remaining()).isEqualTo(1_000);
    assertThat(look(store, LOGIN, ALICE, 1).retryAfter()).isEqualTo(ofSeconds(1_650));
    assertThat(look(store, LOGIN, PARDONED, 1).allowed()).isTrue();
    assertThat(store.census()).containsEntry("quota", new Census.Share(1, 0));
  }

  @Test
  void everyWrongByteAndEveryCutIsNoticed() throws IOException {
    byte[] good = fixture();
    for (int at = 0; at < good.length; at++) {
      byte[] wrong = good.clone();
      wrong[at] ^= (byte) (1 << at % 8);
      for (byte[] file : new byte[][] {wrong, Arrays.copyOf(good, at)}) {
        assertThatThrownBy(() -> StoreFiles.read(file, now::get))
            .isInstanceOf(FileHeader.Unreadable.class);
      }
    }
  }

  @Test
  void aLaterFormatIsNamed() throws IOException {
    byte[] file = fixture();
    file[11] = 2;
    assertThatThrownBy(() -> StoreFiles.read(file, now::get))
        .hasMessage("has format 2, and this Sluice reads format 1");
  }

  @Test
  void anyRecordsAreReadOrRefused() throws IOException {
    Random random = new Random(1);
    byte[] good = fixture();
    for (int i = 0; i < 2_000; i++) {
      byte[] records = Arrays.copyOfRange(good, FileHeader.BYTES, good.length);
      random.ints(3, 0, records.length).forEach(at -> records[at] = (byte) random.nextInt());
      StoreFiles.checkReadOrRefused(records);
    }
  }
}
