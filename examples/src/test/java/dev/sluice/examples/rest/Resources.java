package dev.sluice.examples.rest;

import dev.sluice.Algorithm;
import dev.sluice.jaxrs.NoRateLimit;
import dev.sluice.jaxrs.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.PreMatching;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.lang.reflect.Proxy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/**
 * Resources with annotations in every place. Each limit has its own count, which tells them apart.
 */
public final class Resources {
  private Resources() {}

  @Path("plain")
  public static class Plain {
    @GET
    public String get() {
      return "ok";
    }
  }

  @Path("orders")
  @RateLimit("2/min")
  public static class Orders {
    @GET
    public String list() {
      return "ok";
    }

    @GET
    @Path("{id: \\d+}")
    public String one() {
      return "ok";
    }

    @GET
    @Path("own")
    @RateLimit("3/min")
    public String own() {
      return "ok";
    }

    @GET
    @Path("overload")
    @RateLimit("3/min")
    public String own(@QueryParam("q") String query) {
      return "ok";
    }

    @GET
    @Path("twice")
    @RateLimit(value = "1/min", key = "user")
    @RateLimit(value = "2/min", key = "global")
    public String twice() {
      return "ok";
    }

    @GET
    @Path("dear/{shop}")
    @RateLimit(value = "10/min", algorithm = Algorithm.TOKEN_BUCKET, cost = 5, key = "path:shop")
    public String dear() {
      return "ok";
    }

    @GET
    @Path("free")
    @NoRateLimit
    public String free() {
      return "ok";
    }
  }

  @Path("search")
  public static class Search {
    @GET
    @RateLimit(rule = "Search")
    public String all() {
      return "ok";
    }

    @GET
    @Path("images")
    @RateLimit(rule = "search")
    @RateLimit(rule = "search")
    public String images() {
      return "ok";
    }
  }

  @Path("contract")
  @RateLimit("11/min")
  public interface Contract {
    @GET
    @Path("type")
    String byType();

    @GET
    @Path("method")
    @RateLimit("12/min")
    String byMethod();

    @GET
    @Path("implementation")
    @RateLimit("99/min")
    String byImplementation();
  }

  public static class Implementation implements Contract {
    @Override
    public String byType() {
      return "ok";
    }

    @Override
    public String byMethod() {
      return "ok";
    }

    @Override
    @RateLimit("13/min")
    public String byImplementation() {
      return "ok";
    }
  }

  @RateLimit("14/min")
  public abstract static class Base {
    @GET
    public String inherited() {
      return "ok";
    }

    @GET
    @Path("overridden")
    @RateLimit("15/min")
    public abstract String overridden();
  }

  @Path("derived")
  public static class Derived extends Base {
    @Override
    public String overridden() {
      return "ok";
    }
  }

  @Path("tree")
  @RateLimit("16/min")
  public static class Tree {
    @Path("leaf")
    public Plain leaf() {
      return new Plain();
    }

    @Path("marked")
    @RateLimit("17/min")
    public Branch marked() {
      return new Branch();
    }

    @Path("orders")
    public Class<Orders> byClass() {
      return Orders.class;
    }

    /** Overrides with no annotations, as a container's proxy does. */
    @Path("subclass")
    public Derived subclass() {
      return new DerivedProxy();
    }

    @Path("proxy")
    public Contract proxy() {
      return (Contract)
          Proxy.newProxyInstance(
              Contract.class.getClassLoader(),
              new Class<?>[] {Contract.class},
              (proxy, method, arguments) -> method.invoke(new Implementation(), arguments));
    }
  }

  public static class DerivedProxy extends Derived {
    @Override
    public String inherited() {
      return "proxied";
    }
  }

  public static class Branch {
    @GET
    public String get() {
      return "ok";
    }

    @Path("twig")
    public Plain twig() {
      return new Plain();
    }
  }

  @Path("users")
  public static class Users {
    @Path("{name}")
    @RateLimit("2/min")
    public Plain find(@PathParam("name") String name) {
      return switch (name) {
        case "ann" -> new Plain();
        case "broken" -> throw new IllegalStateException("as the test asked");
        default -> throw new NotFoundException();
      };
    }
  }

  @Path("hidden")
  public static class Hidden {
    @Path("good")
    public Object good() {
      return new Orders();
    }

    @Path("wrong")
    public Object wrong() {
      return new Wrong();
    }
  }

  @Path("wrong")
  public static class Wrong {
    @GET
    @RateLimit("10r/s")
    public String nginx() {
      return "ok";
    }

    @POST
    @RateLimit(rule = "missing")
    public String unknown() {
      return "ok";
    }
  }

  @Path("later")
  @Produces(MediaType.TEXT_PLAIN)
  public static class Later {
    @GET
    @Path("suspended")
    public void suspended(@Suspended AsyncResponse response, @QueryParam("status") int status) {
      answer(status)
          .whenComplete((answer, failure) -> {
            if (failure == null) {
              response.resume(answer);
            } else {
              response.resume(failure.getCause());
            }
          })
          .isDone();
    }

    @GET
    @Path("stage")
    public CompletionStage<Response> stage(@QueryParam("status") int status) {
      return answer(status);
    }

    @GET
    @Path("never")
    public void never(@Suspended AsyncResponse response) {
      response.setTimeout(20, TimeUnit.MILLISECONDS);
    }

    /**
     * Comes from another thread, after the request's own has gone. A 500 is an unmapped exception.
     */
    private static CompletableFuture<Response> answer(int status) {
      return CompletableFuture.supplyAsync(
          () -> {
            if (status == 500) {
              throw new IllegalStateException("as the test asked");
            }
            return Response.status(status).entity("ok").build();
          },
          CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS));
    }
  }

  /** Rewrites, and turns callers away, before matching. */
  @PreMatching
  public static class Gatekeeper implements ContainerRequestFilter {
    @Override
    public void filter(ContainerRequestContext request) {
      UriInfo uri = request.getUriInfo();
      if (uri.getPath().endsWith("alias")) {
        request.setRequestUri(uri.getBaseUri(), uri.getBaseUriBuilder().path("plain").build());
      }
      if (request.getHeaderString("X-Wrong-Password") != null) {
        request.abortWith(Response.status(401).header("WWW-Authenticate", "Basic").build());
      }
    }
  }

  /** The application's own CORS filter. */
  public static class AllowOrigin implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      response.getHeaders().add("Access-Control-Allow-Origin", "https://app.example");
    }
  }
}
