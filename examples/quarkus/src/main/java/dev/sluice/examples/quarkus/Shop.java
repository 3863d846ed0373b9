package dev.sluice.examples.quarkus;

import dev.sluice.jaxrs.NoRateLimit;
import dev.sluice.jaxrs.RateLimit;
import io.quarkus.security.Authenticated;
import io.smallrye.common.annotation.NonBlocking;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;

/// Annotations in each place where they may stand.
@Path("shop")
@RateLimit("2/h")
public class Shop {
  @GET
  public String list() {
    return "ok";
  }

  @GET
  @Path("search")
  @NonBlocking
  @RateLimit(rule = "search")
  public String search() {
    return "ok";
  }

  @GET
  @Path("health")
  @NonBlocking
  @NoRateLimit
  public String health() {
    return "ok";
  }

  @GET
  @Path("account")
  @NonBlocking
  @Authenticated
  @RateLimit(value = "4/h", key = "user")
  public String account() {
    return "ok";
  }

  @Path("shelf")
  public Product shelf() {
    return new Product();
  }

  @Path("products/{id}")
  @RateLimit(value = "1/h", key = "path:id")
  public Product product(@PathParam("id") int id) {
    if (id == 0) {
      throw new NotFoundException();
    }
    return new Product();
  }

  /// A sub-resource.
  public static class Product {
    @GET
    public String get() {
      return "ok";
    }

    @GET
    @Path("reviews")
    @RateLimit("7/h")
    public String reviews() {
      return "ok";
    }
  }
}
