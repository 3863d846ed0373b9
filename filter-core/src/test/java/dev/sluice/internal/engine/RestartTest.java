package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest extends EngineFixture {
  @Test
  void aFileStoreKeepsAQuotaUsedUp(@TempDir Path folder) {
    start("limit = 1/calendar-month", "store = file:" + folder);
    assertThat(call("/").status()).isEqualTo(200);
    engine.close();
    start();
    assertThat(call("/").status()).isEqualTo(429);
    assertThat(logged("file:" + folder)).hasSize(2);
    engine.close();
  }
}
