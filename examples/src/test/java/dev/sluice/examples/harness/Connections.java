package dev.sluice.examples.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/// The same request on several connections at once. Closing hangs up on them all.
public final class Connections implements AutoCloseable {
  private final List<Socket> unanswered = new ArrayList<>();

  public Connections(int count, Running app, String path, String... headerLines)
      throws IOException {
    for (int i = 0; i < count; i++) {
      unanswered.add(app.open("GET", path, headerLines));
    }
  }

  /// Waits for so many more answers, and returns their statuses.
  public List<Integer> nextAnswers(int count) throws IOException {
    List<Integer> statuses = new ArrayList<>();
    while (statuses.size() < count) {
      Probe.await("an answer comes", () -> unanswered.stream().anyMatch(Connections::hasAnswer));
      try (Socket socket =
          unanswered.stream().filter(Connections::hasAnswer).findFirst().orElseThrow()) {
        unanswered.remove(socket);
        statuses.add(Running.statusOf(socket));
        socket.getInputStream().readAllBytes();
      }
    }
    return statuses;
  }

  private static boolean hasAnswer(Socket socket) {
    try {
      return socket.getInputStream().available() > 0;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : unanswered) {
      socket.close();
    }
  }
}
