package dev.sluice.bench;

import dev.sluice.RateLimitConfig;
import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.Filter;
import jakarta.servlet.ServletContainerInitializer;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An empty servlet behind a variant's filter. */
record ServletApp(Variant variant) implements ServletContainerInitializer {
  @Override
  public void onStartup(Set<Class<?>> classes, ServletContext context) {
    context.addServlet("empty", new Empty()).addMapping("/*");
    Filter filter = filter();
    if (filter != null) {
      context.addFilter("limit", filter).addMappingForUrlPatterns(null, false, "/*");
    }
  }

  @Nullable Filter filter() {
    return switch (variant) {
      case BARE, VALVE -> null;
      case HEADERS ->
          (request, response, chain) -> {
            LimitHeaders.writeFixed(((HttpServletResponse) response)::setHeader);
            chain.doFilter(request, response);
          };
      case SLUICE -> sluice(Limiters.BUCKET_LIMIT);
      case BUCKET4J ->
          new Bucket4jFilter(
              Limiters.PLENTY,
              Duration.ofSeconds(1),
              request -> Bucket4jFilter.network(request.getRemoteAddr()));
      case REFUSED -> sluice("1/day burst 1");
    };
  }

  private static Filter sluice(String limit) {
    return new RateLimitFilter(RateLimitConfig.builder().limit(limit).build());
  }

  private static final class Empty extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
  }
}
