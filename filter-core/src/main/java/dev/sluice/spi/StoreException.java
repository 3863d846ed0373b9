package dev.sluice.spi;

import dev.sluice.internal.store.Text;
import java.util.concurrent.CompletableFuture;

/** A shared store did not answer. The message is fit for a log: it holds no password or key. */
public final class StoreException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  private final transient CompletableFuture<?> notRun;

  /** For a call that the store has not run, and will not. */
  public StoreException(String message) {
    this(message, CompletableFuture.completedFuture(true));
  }

  /**
   * For a call that is on its way. {@code notRun} completes if the store turns out to refuse it.
   */
  public StoreException(String message, CompletableFuture<?> notRun) {
    super(message);
    this.notRun = notRun;
  }

  /** Whether the store may have run the call, or may yet do so. */
  public boolean mayHaveRun() {
    return !notRun.isDone();
  }

  /** Runs an action as soon as it is certain that the store did not run the call, if ever. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for the action.
  public void ifNotRun(Runnable action) {
    notRun.thenRun(action);
  }

  /** Makes what a server said fit for a log line: cut to a length, with odd characters escaped. */
  public static String printable(String text, int maxLength) {
    return Text.printable(text, maxLength);
  }
}
