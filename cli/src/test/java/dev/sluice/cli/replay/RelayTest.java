package dev.sluice.cli.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class RelayTest {
  private static final List<Integer> NUMBERS = IntStream.range(0, 20_000).boxed().toList();

  private final List<Integer> decided = new ArrayList<>();
  private final List<Integer> written = new ArrayList<>();

  private void run(String failing) throws InterruptedException {
    Iterator<Integer> numbers = NUMBERS.iterator();
    new Relay<Integer, Integer>(
            () -> pass(numbers.hasNext() ? List.of(numbers.next()) : List.of(), "read", failing),
            batch -> {
              decided.addAll(batch);
              return pass(batch, "decide", failing);
            },
            batch -> written.addAll(pass(batch, "write", failing)))
        .run();
  }

  private static List<Integer> pass(List<Integer> batch, String stage, String failing) {
    if (stage.equals(failing) && batch.contains(500)) {
      throw new OutOfMemoryError(stage);
    }
    return batch;
  }

  @Test
  void eachStageSeesEveryBatchInOrder() throws Exception {
    run("none");
    assertThat(decided).isEqualTo(NUMBERS);
    assertThat(written).isEqualTo(NUMBERS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"read", "decide", "write"})
  void aFailureReachesTheCallerAndNothingLaterIsWritten(String stage) {
    assertThatThrownBy(() -> run(stage)).isInstanceOf(OutOfMemoryError.class).hasMessage(stage);
    assertThat(written).isEqualTo(NUMBERS.subList(0, written.size())).hasSizeBetween(497, 500);
  }
}
