package dev.sluice.internal.rule;

/// A rule cannot read what it counts by. The request is refused, since it could otherwise pass
/// under another key than the one that the application reads.
public final class UnreadableRequest extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final boolean bodyLost;

  /// The `detail` goes to the client, so it holds nothing that needs escaping.
  public UnreadableRequest(int status, String detail, boolean bodyLost) {
    super(detail, null, false, false);
    this.status = status;
    this.bodyLost = bodyLost;
  }

  /// A form is past 2 MB, or has too many fields.
  public static UnreadableRequest formTooLarge(boolean bodyLost) {
    return new UnreadableRequest(413, "A form may have 2 MB and 10000 fields.", bodyLost);
  }

  public int status() {
    return status;
  }

  /// Whether the application could no longer read the body, so that even a dry run must refuse.
  public boolean bodyLost() {
    return bodyLost;
  }
}
