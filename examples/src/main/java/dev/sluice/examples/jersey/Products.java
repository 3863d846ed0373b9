package dev.sluice.examples.jersey;

import dev.sluice.jaxrs.NoRateLimit;
import dev.sluice.jaxrs.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** A resource whose class has a limit, which two of its methods replace. */
@Path("products")
@Produces(MediaType.TEXT_PLAIN)
@RateLimit("3/min")
public final class Products {
  /** Has the class's limit. */
  @GET
  public String list() {
    return "1 kettle\n2 teapot\n";
  }

  /**
   * Gives each client an allowance for each product, and one for all, since 1 and 01 differ as
   * keys.
   */
  @GET
  @Path("{id}")
  @RateLimit("10/min")
  @RateLimit(value = "2/min", key = "ip + path:id")
  public String stock(@PathParam("id") int id) {
    return "product " + id + " is in stock\n";
  }

  /** Is never refused. */
  @GET
  @Path("health")
  @NoRateLimit
  public String health() {
    return "ok\n";
  }
}
