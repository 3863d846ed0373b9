package dev.sluice.examples.recipes;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A form login and a JSON login that share one count of failures, and a way to lift a lockout. */
@Path("/")
@Produces(MediaType.TEXT_PLAIN)
public class LoginResource {
  /** A form shows itself again after a failure, so its status is 200 either way. */
  @POST
  @Path("login")
  public Response form(
      @FormParam("name") String name,
      @FormParam("password") String password,
      @Context ContainerRequestContext request) {
    return logIn(name, password, 200, request);
  }

  /** Answers a failure with 401. */
  @POST
  @Path("api/login")
  public Response json(String body, @Context ContainerRequestContext request) {
    JsonNode json = JsonMapper.shared().readTree(body);
    return logIn(json.path("name").asString(), json.path("password").asString(), 401, request);
  }

  /** Lets support staff lift a name's lockouts, from whichever addresses they were earned. */
  @POST
  @Path("unlock")
  public Response unlock(
      @QueryParam("name") String name, @Context ContainerRequestContext request) {
    if (!request.getSecurityContext().isUserInRole("support")) {
      return Response.status(403).build();
    }
    RateLimitFeature.limits(request).reset("login", Accounts.canonical(name));
    return Response.noContent().build();
  }

  private static Response logIn(
      String typedName, String password, int failureStatus, ContainerRequestContext request) {
    String name = Accounts.canonical(typedName);
    RequestLimits limits = RateLimitFeature.limits(request);
    // Charged before the password is checked, so that parallel guesses cannot slip in.
    Decision attempt = limits.charge("login", name, limits.clientAddress());
    if (!attempt.allowed()) {
      return RateLimitFeature.refusal(request, attempt);
    }
    if (!Accounts.verify(name, password)) {
      return Response.status(failureStatus).entity("wrong name or password").build();
    }
    attempt.forgive();
    return Response.ok("welcome").build();
  }
}
