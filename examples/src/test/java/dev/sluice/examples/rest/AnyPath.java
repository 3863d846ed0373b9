package dev.sluice.examples.rest;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.examples.app.Charges;
import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.recipes.LoginResource;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.OPTIONS;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;

/** Answers as the query asks: {@code status} sets the status, and {@code do} how it is reached. */
@Path("{path: .*}")
@Produces(MediaType.TEXT_PLAIN)
public class AnyPath {
  /** The login recipe. */
  @Path("recipe")
  @Produces(MediaType.TEXT_PLAIN)
  public static class Recipe extends LoginResource {}

  @QueryParam("status")
  @DefaultValue("200")
  int status;

  @QueryParam("do")
  @DefaultValue("")
  String how;

  @QueryParam("type")
  @DefaultValue(MediaType.TEXT_PLAIN)
  String type;

  @GET
  public Response get(@Context ContainerRequestContext request) {
    Probe.HANDLED.incrementAndGet();
    if (how.equals("login")) {
      Decision attempt = Charges.login(RateLimitFeature.limits(request));
      return attempt.allowed() ? Response.ok().build() : RateLimitFeature.refusal(request, attempt);
    }
    Object body = body(request);
    return status == 304
        ? Response.notModified().build()
        : Response.status(status).type(type).entity(body).build();
  }

  @POST
  public Response post(@Context ContainerRequestContext request) {
    return get(request);
  }

  @OPTIONS
  public Response options(@Context ContainerRequestContext request) {
    return get(request);
  }

  @PUT
  public void upload(InputStream body) throws IOException {
    Probe.HANDLED.incrementAndGet();
    body.readAllBytes();
  }

  private Object body(ContainerRequestContext request) {
    return switch (how) {
      case "throw" -> throw new IllegalStateException("as the test asked");
      case "throw-mapped" -> throw new WebApplicationException(status);
      case "fail-writing" ->
          (StreamingOutput)
              out -> {
                throw new IllegalStateException("as the test asked");
              };
      case "flood" ->
          (StreamingOutput)
              out -> {
                for (int i = 0; i < 10_000; i++) {
                  out.write(new byte[65_536]);
                }
              };
      case "hold" -> {
        Probe.hold();
        yield "ok";
      }
      case "charge" -> Charges.charge(RateLimitFeature.limits(request));
      case "keep" -> {
        Charges.keep(RateLimitFeature.limits(request));
        yield "ok";
      }
      case "tell" -> {
        RequestLimits limits = RateLimitFeature.limits(request);
        yield limits.clientAddress() + " " + limits.decision().orElseThrow().remaining();
      }
      default -> "ok";
    };
  }
}
