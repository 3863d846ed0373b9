package dev.sluice.cli.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SorterTest {
  private static List<Line.Request> requests(int count, IntToLongFunction second) {
    return IntStream.range(0, count)
        .mapToObj(i ->
            new Line.Request(
                second.applyAsLong(i),
                null,
                null,
                "GET",
                "/" + i,
                null,
                200,
                Format.COMMON,
                null,
                null,
                null))
        .toList();
  }

  private static List<Line.Request> passed(Sorter sorter) {
    List<Line.Request> passed = new ArrayList<>();
    while (sorter.hasBatch()) {
      passed.addAll(sorter.takeBatch());
    }
    return passed;
  }

  /// The last is a short log in no order at all.
  @ParameterizedTest
  @CsvSource({"60000, 0.3, 60", "60000, 5, 3", "60000, 400, 60", "15000, 1000000, 3000"})
  void givesWhatAStableSortDoes(int count, double perSecond, int disorder) {
    Random random = new Random(1);
    List<Line.Request> requests =
        requests(count, i -> 10_000 + (long) (i / perSecond) - random.nextInt(disorder + 1));
    Sorter sorter = new Sorter(64 << 20);
    requests.forEach(sorter::add);
    sorter.finish();
    assertThat(passed(sorter))
        .isEqualTo(
            requests.stream().sorted(Comparator.comparingLong(Line.Request::second)).toList());
    assertThat(sorter.late()).isZero();
  }

  @Test
  void aSecondThatOutgrowsTheRoomIsPassedOnInOrder() {
    List<Line.Request> requests = requests(50_000, _ -> 7);
    Sorter sorter = new Sorter(1 << 20);
    requests.forEach(sorter::add);
    List<Line.Request> passed = passed(sorter);
    assertThat(passed.size()).isGreaterThan(43_000);
    sorter.finish();
    passed.addAll(passed(sorter));
    assertThat(passed).isEqualTo(requests);
    assertThat(sorter.late()).isZero();
  }
}
