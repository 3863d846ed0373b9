package dev.sluice.internal.rule;

/// A rule cannot read what it counts by. The request is refused, since it could otherwise pass
/// under another key than the one that the application reads.
public final class UnreadableRequest extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;

  /// The `detail` goes to the client, so it holds nothing that needs escaping.
  public UnreadableRequest(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  public int status() {
    return status;
  }
}
