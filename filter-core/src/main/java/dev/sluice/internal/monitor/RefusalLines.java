package dev.sluice.internal.monitor;

import dev.sluice.Request;
import dev.sluice.internal.store.Text;
import dev.sluice.spi.Charge;
import java.lang.System.Logger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/// Writes a line for each refusal, in the fixed form that fail2ban matches. What the client chose
/// comes last and is escaped, so that it cannot pose as another's address.
public final class RefusalLines {
  private static final int MOST_A_SECOND = 100;
  private static final int MAX_TEXT = 200;

  private final Logger logger = System.getLogger("dev.sluice.refusals");
  private final String application;
  private long second;
  private int written;
  private long leftOut;

  public RefusalLines(String application) {
    this.application = application;
  }

  public void write(Charge refused, int status, Request request) {
    Instant time = Instant.ofEpochSecond(0, refused.decidedAt()).truncatedTo(ChronoUnit.SECONDS);
    if (hasRoom(time.getEpochSecond())) {
      logger.log(
          Logger.Level.INFO,
          "%s sluice refused client=%s rule=%s status=%s application=%s request=%s"
              .formatted(
                  time,
                  request.clientAddress(),
                  refused.rule(),
                  status,
                  application,
                  Text.printable(request.method() + " " + request.path(), MAX_TEXT)));
    }
  }

  private synchronized boolean hasRoom(long now) {
    // Parallel requests can come a second out of order, which must not renew the room.
    if (now > second || now < second - 1) {
      flush();
      second = now;
      written = 0;
    }
    if (written == MOST_A_SECOND) {
      leftOut++;
      return false;
    }
    written++;
    return true;
  }

  /// Tells how many lines were left out, if any were.
  public synchronized void flush() {
    if (leftOut > 0) {
      logger.log(
          Logger.Level.INFO,
          "%s sluice left out %s refusals".formatted(Instant.ofEpochSecond(second), leftOut));
      leftOut = 0;
    }
  }
}
