package dev.sluice.examples.rest;

import dev.sluice.examples.harness.Probe;
import jakarta.annotation.Priority;
import jakarta.ws.rs.Priorities;
import org.glassfish.jersey.server.monitoring.ApplicationEvent;
import org.glassfish.jersey.server.monitoring.ApplicationEventListener;
import org.glassfish.jersey.server.monitoring.RequestEvent;
import org.glassfish.jersey.server.monitoring.RequestEventListener;

/** Tells the test when Jersey and its other listeners are done with a request. */
@Priority(2 * Priorities.USER)
public class JerseyFinish implements ApplicationEventListener {
  @Override
  public void onEvent(ApplicationEvent event) {}

  @Override
  public RequestEventListener onRequest(RequestEvent start) {
    return event -> {
      if (event.getType() == RequestEvent.Type.FINISHED) {
        Probe.FINISHED.incrementAndGet();
      }
    };
  }
}
