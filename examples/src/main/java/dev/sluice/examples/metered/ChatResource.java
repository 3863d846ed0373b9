package dev.sluice.examples.metered;

import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.concurrent.atomic.AtomicLong;

/// The same API in Jakarta REST.
@Path("/")
public class ChatResource {
  /// The application's authentication.
  public static class Customers implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      Customer customer = Customer.withApiKey(request.getHeaderString("X-Api-Key"));
      if (customer == null) {
        request.abortWith(Response.status(401).build());
        return;
      }
      request.setProperty("customer", customer.name());
      request.setProperty("limits", customer.limits());
    }
  }

  @POST
  @Path("api/chat")
  public StreamingOutput chat(String question, @Context ContainerRequestContext request) {
    AtomicLong words = new AtomicLong();
    request.setProperty("words", words);
    return out -> Chat.answer(question, out, words);
  }

  @GET
  @Path("usage")
  public String usage(@Context ContainerRequestContext request) {
    return Chat.usagePage(
        RateLimitFeature.limits(request), (String) request.getProperty("customer"));
  }
}
