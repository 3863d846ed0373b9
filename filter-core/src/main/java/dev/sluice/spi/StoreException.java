package dev.sluice.spi;

import dev.sluice.internal.store.Text;

/** A shared store did not answer. The message is fit for a log: it holds no password or key. */
public final class StoreException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public StoreException(String message) {
    super(message);
  }

  /** Makes what a server said fit for a log line: cut to a length, with odd characters escaped. */
  public static String printable(String text, int maxLength) {
    return Text.printable(text, maxLength);
  }
}
