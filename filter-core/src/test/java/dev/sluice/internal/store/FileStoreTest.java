package dev.sluice.internal.store;

import static dev.sluice.internal.store.Policies.passes;
import static dev.sluice.internal.store.Policies.remaining;
import static dev.sluice.internal.store.StoreContract.limit;
import static java.time.Duration.ofMinutes;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Algorithm;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Key;
import dev.sluice.spi.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What a file store keeps through stops, crashes and changes of its settings.
class FileStoreTest {
  private static final long MB = 1 << 20;
  private static final Policy QUOTA = limit("100/calendar-month").named("quota").build();

  private final AtomicLong now = new AtomicLong(StoreContract.nanos(StoreContract.START));
  private final Logger logger = Logger.getLogger("dev.sluice");
  private final List<String> log = new ArrayList<>();

  @TempDir Path folder;
  private FileStore file;
  private MemoryStore store;

  @BeforeEach
  void start() {
    logger.setFilter(entry -> !log.add(entry.getMessage()));
    open(MB);
  }

  @AfterEach
  void stop() {
    store.close();
    logger.setFilter(null);
  }

  private void open(long maxBytes) {
    file = FileStore.open(folder, maxBytes, now::get);
    store = file.memory;
  }

  private void restart(long maxBytes) {
    store.close();
    open(maxBytes);
  }

  @ParameterizedTest
  @ValueSource(longs = {-30, 30})
  void aWaitGoesOnAfterAStepOfTheClockAndARestart(long days) {
    Policy hourly = limit("1/h").build();
    store.now();
    now.addAndGet(TimeUnit.DAYS.toNanos(days));
    store.now();
    now.addAndGet(TimeUnit.DAYS.toNanos(-5));
    store.charge(Policies.charge(hourly, "A"));
    restart(MB);
    now.addAndGet(TimeUnit.MINUTES.toNanos(20));
    Charge refused = Policies.charge(hourly, "A");
    store.charge(refused);
    assertThat(refused.retryAfter()).isEqualTo(Duration.ofMinutes(40));
  }

  private Path counts() {
    return folder.resolve("counts");
  }

  /// What a process would find if this one died now.
  private MemoryStore afterACrash() throws IOException {
    return StoreFiles.read(Files.readAllBytes(counts()), now::get);
  }

  private void use(Policy policy, int keys, int times) {
    for (int i = 0; i < keys * times; i++) {
      now.addAndGet(1_000);
      passes(store, policy, "key" + i / times);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void itAnswersAsAStoreThatNeverStopped(long seed) {
    Random random = new Random(seed);
    MemoryStore steady = new MemoryStore(MB, now::get);
    List<Policy> policies =
        List.of(
            limit("5/min, 40/calendar-hour").named("window").build(),
            limit("7/min burst 3").named("token").lockout(ofMinutes(2)).build(),
            limit("1/min burst 4").named("leaky").algorithm(Algorithm.LEAKY_BUCKET).build());
    for (int step = 0; step < 6_000; step++) {
      now.addAndGet(random.nextLong(2_000_000_000));
      Policy policy = policies.get(random.nextInt(3));
      String owner = "user" + random.nextInt(2);
      Key key = new Key(Key.USER, owner + random.nextInt(2), owner);
      List<Charge> twins = List.of(new Charge(policy, key, 1), new Charge(policy, key, 1));
      store.charge(twins.get(0));
      steady.charge(twins.get(1));
      assertThat(StoreFiles.told(twins.get(0))).isEqualTo(StoreFiles.told(twins.get(1)));
      switch (random.nextInt(400)) {
        case 0 -> restart(random.nextBoolean() ? MB / 4 : 16 * MB);
        case 1, 2, 3 -> file.save();
        case 4, 5, 6, 7 -> List.of(store, steady).forEach(each -> each.reset(policy, key));
        case 8, 9, 10, 11 ->
            List.of(store, steady).forEach(each -> each.reset(policy, StoreContract.user(owner)));
        default -> twins.stream().filter(_ -> now.get() % 5 == 0).forEach(Charge::refund);
      }
    }
    assertThat(store.census()).isEqualTo(steady.census());
  }

  @Test
  void timeGoesOnWhileItIsStopped() {
    Policy policy = limit("1/h").build();
    passes(store, policy, "A");
    store.close();
    now.addAndGet(MINUTES.toNanos(59));
    open(MB);
    assertThat(passes(store, policy, "A")).isFalse();
    now.addAndGet(MINUTES.toNanos(1));
    assertThat(passes(store, policy, "A")).isTrue();
  }

  @Test
  void aStepOfTheClockWhileNothingIsChargedIsSavedToo() throws IOException {
    Policy policy = limit("1/h").build();
    passes(store, policy, "A");
    file.save();
    now.addAndGet(-MINUTES.toNanos(600));
    file.save();
    now.addAndGet(MINUTES.toNanos(59));
    assertThat(passes(afterACrash(), policy, "A")).isFalse();
    now.addAndGet(MINUTES.toNanos(1));
    assertThat(passes(afterACrash(), policy, "A")).isTrue();
  }

  @Test
  void aCrashLeavesTheLastSave() throws IOException {
    use(QUOTA, 3, 10);
    file.save();
    use(QUOTA, 1, 5);
    store.reset(QUOTA, new Key(Key.GIVEN, "key1"));
    file.save();
    use(QUOTA, 3, 1);
    MemoryStore found = afterACrash();
    assertThat(IntStream.range(0, 3).mapToLong(i -> remaining(found, QUOTA, "key" + i)))
        .containsExactly(85L, 100L, 90L);
  }

  @Test
  void aCrashInTheMiddleOfWritingLeavesTheLastGoodState() throws IOException {
    use(QUOTA, 1, 10);
    store.close();
    Files.write(counts(), new byte[] {FileHeader.STATE, 1, 2}, StandardOpenOption.APPEND);
    Files.writeString(folder.resolve("counts.new"), "half a file");
    open(MB);
    use(QUOTA, 1, 1);
    restart(MB);
    assertThat(remaining(store, QUOTA, "key0")).isEqualTo(89);
    assertThat(folder.resolve("counts.new")).doesNotExist();
  }

  @Test
  void aSaveWritesOnlyWhatChangedAndTheFileStaysSmall() throws IOException {
    use(QUOTA, 10_000, 1);
    file.save();
    long whole = Files.size(counts());
    file.save();
    assertThat(counts()).hasSize(whole);
    use(QUOTA, 2, 1);
    file.save();
    assertThat(Files.size(counts()) - whole).isEqualTo(2 * CountsWriter.STATE_BYTES);
    for (int round = 0; round < 20; round++) {
      use(QUOTA, 10_000, 1);
      file.save();
      assertThat(Files.size(counts())).isLessThan(3 * whole + MB);
    }
    assertThat(remaining(afterACrash(), QUOTA, "key9999")).isEqualTo(79);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aFullTableComesBackWhole(int times) {
    Policy window = limit("5/h").build();
    use(window, 15_000, 1);
    file.save();
    use(window, 60_000, times);
    long live = store.census().get("rule").liveKeys();
    restart(MB);
    assertThat(store.census().get("rule")).isEqualTo(new Census.Share(live, 0));
    assertThat(store.bytes()).isLessThanOrEqualTo(MB);
    assertThat(log).isEmpty();
  }

  @Test
  void withLessMemoryItKeepsWhatMattersAndSaysSo() {
    use(QUOTA, 15_000, 1);
    use(QUOTA, 100, 50);
    restart(MB / 8);
    assertThat(store.bytes()).isLessThanOrEqualTo(MB / 8);
    assertThat(IntStream.range(0, 100)).allMatch(i -> remaining(store, QUOTA, "key" + i) == 49);
    assertThat(log).singleElement().asString().contains("counts did not fit max-memory");
  }

  @Test
  void countsFollowARulesNameThroughChangesOfTheRules() {
    use(QUOTA, 1, 30);
    restart(MB);
    Policy other = limit("100/calendar-month").named("other").build();
    use(other, 1, 1);
    restart(MB);
    assertThat(remaining(store, other, "key0")).isEqualTo(99);
    assertThat(remaining(store, limit("50/calendar-month").named("quota").build(), "key0"))
        .isEqualTo(20);
    assertThat(store.census().values()).containsOnly(new Census.Share(1, 0)).hasSize(2);
  }

  @Test
  void aFailedSaveIsLoggedAndMadeGoodLater() throws IOException {
    use(QUOTA, 2, 10);
    Path obstacle = Files.createDirectories(folder.resolve("counts.new/obstacle"));
    for (int i = 0; i < 3; i++) {
      file.save();
    }
    assertThat(log).singleElement().asString().contains("cannot save the counts", "counts.new");
    use(QUOTA, 1, 1);
    Files.delete(obstacle);
    file.save();
    assertThat(log).hasSize(2).last().asString().contains("saved again");
    assertThat(remaining(afterACrash(), QUOTA, "key0")).isEqualTo(89);
    assertThat(remaining(afterACrash(), QUOTA, "key1")).isEqualTo(90);
  }

  @Test
  void aFileThatWasDeletedOrEmptiedIsWrittenAgain() throws IOException {
    use(QUOTA, 1, 10);
    file.save();
    Files.delete(counts());
    file.save();
    Files.writeString(counts(), "");
    file.save();
    assertThat(remaining(afterACrash(), QUOTA, "key0")).isEqualTo(90);
  }

  @Test
  void anInterruptedThreadStillStopsItCleanly() {
    use(QUOTA, 1, 10);
    Thread.currentThread().interrupt();
    store.close();
    assertThat(Thread.interrupted()).isTrue();
    open(MB);
    assertThat(remaining(store, QUOTA, "key0")).isEqualTo(90);
  }
}
