package dev.sluice.examples.rest;

import dev.sluice.examples.harness.Probe;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.sse.Sse;
import jakarta.ws.rs.sse.SseEventSink;

/// Sends one event, and ends the stream when the test releases it.
@Path("events")
public class EventStream {
  @GET
  @Produces(MediaType.SERVER_SENT_EVENTS)
  public void get(@Context SseEventSink sink, @Context Sse sse) {
    Thread.startVirtualThread(() -> {
      try (sink) {
        sink.send(sse.newEvent("first")).toCompletableFuture().join();
        Probe.hold();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    });
  }
}
