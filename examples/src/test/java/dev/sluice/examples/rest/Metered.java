package dev.sluice.examples.rest;

import dev.sluice.RequestLimits;
import dev.sluice.jaxrs.RateLimit;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/// Annotations with conditions, and with settings that are read when the response ends.
@Path("metered")
@Produces(MediaType.TEXT_PLAIN)
public class Metered {
  @GET
  @Path("bots")
  @RateLimit(
      value = "1/min",
      when = "header:X-Agent is *Bot*",
      unless = "role is staff or header:X-Token is ${NO_SUCH_TOKEN:secret}")
  public String bots() {
    return "ok";
  }

  @GET
  @Path("header")
  @RateLimit(value = "100/min", finalCost = "response-header:X-Tokens")
  public Response costInAHeader() {
    return Response.ok("ok").header("X-Tokens", 30).build();
  }

  @GET
  @Path("attribute")
  @RateLimit(value = "100/min", finalCost = "attribute:tokens")
  public CompletionStage<String> costInAnAttribute(@Context ContainerRequestContext request) {
    request.setProperty("tokens", 40);
    return later(() -> "ok");
  }

  @GET
  @Path("late")
  public CompletionStage<String> chargeLate(@Context ContainerRequestContext request) {
    RequestLimits limits = RateLimitFeature.limits(request);
    return later(() -> "left " + limits.charge("export", "key").remaining());
  }

  private static CompletionStage<String> later(Supplier<String> answer) {
    return CompletableFuture.supplyAsync(
        answer, CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
  }

  @GET
  @Path("login")
  @RateLimit(
      value = "1/min",
      refund = "2xx",
      refundUnless = "response-header:X-Result is wrong",
      lockout = "30m")
  public Response logIn(@QueryParam("result") String result) {
    return Response.ok("ok").header("X-Result", result).build();
  }
}
