package dev.sluice.internal.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimiter;
import dev.sluice.spi.StoreSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A file store's folder, as a user of the standalone limiter meets it.
class StoreFolderTest {
  @TempDir Path parent;

  private Path folder() {
    return parent.resolve("not yet/there");
  }

  private RateLimiter open() {
    return RateLimiter.builder().limit("100/30d").store("file:" + folder()).build();
  }

  private long use() {
    try (RateLimiter limiter = open()) {
      return limiter.tryAcquire("secret-token").remaining();
    }
  }

  @Test
  void countsOutliveTheLimiterAndNothingElseDoes() throws IOException {
    assertThat(use()).isEqualTo(99);
    assertThat(use()).isEqualTo(98);
    assertThat(new String(Files.readAllBytes(folder().resolve("counts")), ISO_8859_1))
        .doesNotContain("secret-token");
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("sluice-file"))
        .allSatisfy(thread -> assertThat(thread.join(Duration.ofSeconds(30))).isTrue());
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void onlyItsOwnerCanReadIt() throws IOException {
    use();
    assertThat(Files.getPosixFilePermissions(folder()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(Files.getPosixFilePermissions(folder().resolve("counts")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aFolderHasOneOwner() {
    try (RateLimiter first = open()) {
      assertStopsStartUp("in use");
      first.tryAcquire("secret-token");
    }
    assertThat(use()).isEqualTo(98);
  }

  @Test
  void aDamagedFileStopsStartUpAndIsLeftAsItIs() throws IOException {
    use();
    Path counts = folder().resolve("counts");
    byte[] good = Files.readAllBytes(counts);
    byte[] damaged = good.clone();
    damaged[damaged.length - 10]++;
    Files.write(counts, damaged);
    assertStopsStartUp(counts + " is damaged: its records fail the checksum");
    assertThat(counts).hasBinaryContent(damaged);
    Files.write(counts, good);
    assertThat(use()).isEqualTo(98);
  }

  @Test
  void aFileInTheFoldersPlaceStopsStartUp() throws IOException {
    Files.createDirectories(folder().getParent());
    Files.writeString(folder(), "mine");
    assertStopsStartUp(folder() + " is not a folder");
    assertThat(folder()).hasContent("mine");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFolderThatCannotBeWrittenStopsStartUp() throws IOException {
    use();
    Files.setPosixFilePermissions(folder(), PosixFilePermissions.fromString("r-x------"));
    assumeThat(Files.isWritable(folder())).as("root may write anywhere").isFalse();
    assertStopsStartUp("has no permission for " + folder());
  }

  @ParameterizedTest
  @CsvSource({
    "file:counts, counts",
    "'FILE: my counts/', my counts",
    "file:/var/lib/shop, /var/lib/shop",
    "file:///var/lib/shop, /var/lib/shop"
  })
  void aFolderIsReadAsPeopleWriteIt(String url, Path folder) {
    assertThat(StoreSettings.folderOf(url)).isEqualTo(folder.toAbsolutePath());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"file:", "file:~/counts", "file://counts", "file:\"a b\"", "file:a\0b", "counts"})
  void anUnclearFolderIsRefused(String url) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RateLimiter.builder().limit("1/s").store(url).build())
        .withMessageContaining("folder");
  }

  private void assertStopsStartUp(String cause) {
    assertThatThrownBy(this::open)
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContaining(cause);
  }
}
