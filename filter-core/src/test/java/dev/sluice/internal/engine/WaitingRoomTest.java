package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Configurations;
import dev.sluice.spi.Key;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitingRoomTest {
  private static final long LONG = TimeUnit.HOURS.toNanos(1);

  private final AtomicBoolean serving = new AtomicBoolean(true);
  private final WaitingRoom room = new WaitingRoom(serving::get);

  private CompletableFuture<WaitingRoom.End> waiter(String client) {
    CompletableFuture<WaitingRoom.End> end = new CompletableFuture<>();
    Thread thread =
        Thread.ofPlatform()
            .start(() -> end.complete(room.await(new Key(Key.GIVEN, client), LONG, 3)));
    while (!end.isDone() && thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    return end;
  }

  @Test
  void theClientThatHoldsMostGivesUpItsLastButOnlyToOneThatHoldsFewer() {
    var greedy = List.of(waiter("a"), waiter("a"), waiter("a"));
    assertThat(waiter("a").join()).isEqualTo(WaitingRoom.End.NO_PLACE);
    var second = waiter("b");
    assertThat(greedy.get(2).join()).isEqualTo(WaitingRoom.End.NO_PLACE);
    assertThat(waiter("b").join()).isEqualTo(WaitingRoom.End.NO_PLACE);
    var third = waiter("c");
    assertThat(greedy.get(1).join()).isEqualTo(WaitingRoom.End.NO_PLACE);
    assertThat(waiter("d").join()).isEqualTo(WaitingRoom.End.NO_PLACE);
    room.close();
    assertThat(Stream.of(greedy.get(0), second, third).map(CompletableFuture::join))
        .containsOnly(WaitingRoom.End.STOPPING);
  }

  @Test
  void aServerThatStopsServingEndsTheWait() {
    var end = waiter("a");
    serving.set(false);
    assertThat(end.join()).isEqualTo(WaitingRoom.End.STOPPING);
  }

  @Test
  void virtualThreadsGetMorePlaces() throws Exception {
    Configuration configuration = Configurations.ofFile("limit = 1/s");
    try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      assertThat(virtual.submit(configuration::maxWaiting).get()).isEqualTo(10_000);
    }
    assertThat(configuration.maxWaiting()).isEqualTo(64);
  }
}
