package dev.sluice.internal.http;

import dev.sluice.internal.monitor.Monitor;
import dev.sluice.spi.Store;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/**
 * What one filter or feature keeps across reloads.
 *
 * @param store where its rules count
 * @param local where preflights count
 * @param counts equal for the sites whose rules of one name share their counters
 * @param application the current gates of every filter and feature in the application
 */
public record Site(
    Store store,
    Store local,
    Object counts,
    Monitor monitor,
    WaitingRoom waitingRoom,
    AtomicBoolean proxyWarned,
    Supplier<List<Gate>> application) {

  public Site(
      Store store, Store local, Object counts, Monitor monitor, Supplier<List<Gate>> application) {
    this(store, local, counts, monitor, new WaitingRoom(), new AtomicBoolean(), application);
  }
}
