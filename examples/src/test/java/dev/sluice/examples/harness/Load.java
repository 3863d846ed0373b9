package dev.sluice.examples.harness;

import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Clients that send a request again and again. Closing throws if one got no answer. */
public final class Load implements AutoCloseable {
  private static final int CLIENTS = 8;

  private final ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
  private final Set<Integer> statuses = ConcurrentHashMap.newKeySet();
  private final AtomicInteger answers = new AtomicInteger();
  private final List<Future<Void>> clients;

  public Load(Running app, String path) {
    Callable<Void> client =
        () -> {
          while (!threads.isShutdown()) {
            statuses.add(app.raw("GET", path));
            answers.incrementAndGet();
          }
          return null;
        };
    clients = Stream.generate(() -> threads.submit(client)).limit(CLIENTS).toList();
  }

  public void awaitMore(int count) {
    int goal = answers.get() + count;
    Probe.await(count + " more requests are answered", () -> answers.get() >= goal);
  }

  public Set<Integer> statuses() {
    return statuses;
  }

  @Override
  public void close() throws Exception {
    threads.shutdown();
    for (Future<Void> client : clients) {
      client.get();
    }
  }
}
