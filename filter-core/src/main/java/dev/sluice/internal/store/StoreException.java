package dev.sluice.internal.store;

/** A shared store did not answer. The message is fit for a log: it holds no password or key. */
public final class StoreException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public StoreException(String message) {
    super(message);
  }
}
