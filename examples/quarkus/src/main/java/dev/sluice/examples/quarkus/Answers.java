package dev.sluice.examples.quarkus;

import dev.sluice.jaxrs.NoRateLimit;
import dev.sluice.jaxrs.RateLimitFeature;
import io.quarkus.security.Authenticated;
import io.smallrye.common.annotation.NonBlocking;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/// Answers in each of the ways that Quarkus has. The first segment lets a path rule choose.
@Path("answers/{rule}")
public class Answers {
  private final Queue<CompletableFuture<String>> held = new ConcurrentLinkedQueue<>();

  @GET
  @Path("loop")
  @NonBlocking
  public Response onTheEventLoop(@QueryParam("status") @DefaultValue("200") int status) {
    if (status == 500) {
      throw new IllegalStateException("as the request asked");
    }
    return Response.status(status).entity("ok").build();
  }

  @GET
  @Path("worker")
  public Response onAWorker(@QueryParam("status") @DefaultValue("200") int status) {
    return onTheEventLoop(status);
  }

  @GET
  @Path("private")
  @NonBlocking
  @Authenticated
  public String forUsers() {
    return "ok";
  }

  @POST
  @Path("loop")
  @NonBlocking
  public String formOnTheEventLoop(@FormParam("name") String name, @FormParam("note") String note) {
    return name + " " + note;
  }

  @POST
  @Path("worker")
  public String formOnAWorker(@FormParam("name") String name, @FormParam("note") String note) {
    return name + " " + note;
  }

  @POST
  @Path("body")
  @NonBlocking
  public String formAsText(String body) {
    return body;
  }

  @GET
  @Path("client")
  public String client(@Context ContainerRequestContext request) {
    return RateLimitFeature.limits(request).clientAddress();
  }

  @GET
  @Path("later")
  public Uni<String> later() {
    return Uni.createFrom().completionStage(hold());
  }

  @GET
  @Path("events")
  @Produces(MediaType.SERVER_SENT_EVENTS)
  public Multi<String> events() {
    return Multi.createBy()
        .concatenating()
        .streams(Multi.createFrom().item("a"), later().toMulti());
  }

  private CompletableFuture<String> hold() {
    CompletableFuture<String> answer = new CompletableFuture<>();
    held.add(answer);
    return answer;
  }

  /// Lets one held response end, and tells whether there was one.
  @GET
  @Path("release")
  @NonBlocking
  @NoRateLimit
  public boolean release() {
    CompletableFuture<String> answer = held.poll();
    return answer != null && answer.complete("ok");
  }

  /// How many responses are held.
  @GET
  @Path("held")
  @NonBlocking
  @NoRateLimit
  public int held() {
    return held.size();
  }

  /// What a client on loopback has left under the rule.
  @GET
  @Path("left")
  @NoRateLimit
  public long left(@PathParam("rule") String rule, @Context ContainerRequestContext request) {
    return RateLimitFeature.limits(request).look(rule, "127.0.0.1").remaining();
  }
}
