package dev.sluice.bench;

import dev.sluice.jaxrs.RateLimit;
import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Response;
import java.util.Set;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.server.ServerProperties;
import org.glassfish.jersey.servlet.ServletContainer;

/** An empty resource behind a variant's providers. Jersey needs the nested classes public. */
record JerseyApp(Variant variant) implements ServletContainerInitializer {
  @Override
  public void onStartup(Set<Class<?>> classes, ServletContext context) {
    // The annotation does nothing without the feature, so all variants have the same resource.
    ResourceConfig application =
        new ResourceConfig(Empty.class, provider())
            .property(ServerProperties.WADL_FEATURE_DISABLE, true);
    ServletRegistration.Dynamic jersey =
        context.addServlet("jersey", new ServletContainer(application));
    jersey.addMapping("/*");
    jersey.setLoadOnStartup(1);
  }

  private Class<?> provider() {
    return switch (variant) {
      case HEADERS -> HeadersOnly.class;
      case SLUICE -> RateLimitFeature.class;
      case BUCKET4J -> Bucket4jProvider.class;
      case BARE, VALVE, REFUSED -> throw new IllegalArgumentException(variant + " is for servlets");
    };
  }

  /** Answers 200 with no body. */
  @Path("empty")
  public static final class Empty {
    @GET
    @RateLimit(Limiters.BUCKET_LIMIT)
    public Response get() {
      return Response.ok().build();
    }
  }

  /** Writes the three headers and limits nothing. */
  public static final class HeadersOnly implements ContainerResponseFilter {
    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
      LimitHeaders.writeFixed(response.getHeaders()::putSingle);
    }
  }
}
