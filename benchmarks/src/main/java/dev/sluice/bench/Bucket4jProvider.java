package dev.sluice.bench;

import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import java.time.Duration;
import java.util.function.Function;

/** {@link Bucket4jFilter}'s job in JAX-RS. It is public for Jersey. */
public final class Bucket4jProvider implements ContainerRequestFilter, ContainerResponseFilter {
  private static final String PROBE = "bucket4j.probe";
  private static final String LIMIT = Long.toString(Limiters.PLENTY);

  private final Function<String, ConsumptionProbe> limiter =
      Limiters.bucket4j(Limiters.PLENTY, Duration.ofSeconds(1), 1_000_000);
  private final HttpServletRequest servletRequest;

  public Bucket4jProvider(@Context HttpServletRequest servletRequest) {
    this.servletRequest = servletRequest;
  }

  @Override
  public void filter(ContainerRequestContext request) {
    ConsumptionProbe probe = limiter.apply(Bucket4jFilter.network(servletRequest.getRemoteAddr()));
    request.setProperty(PROBE, probe);
    if (!probe.isConsumed()) {
      long seconds = (probe.getNanosToWaitForRefill() + 999_999_999) / 1_000_000_000;
      request.abortWith(Response.status(429).header("Retry-After", seconds).build());
    }
  }

  @Override
  public void filter(ContainerRequestContext request, ContainerResponseContext response) {
    if (request.getProperty(PROBE) instanceof ConsumptionProbe probe) {
      MultivaluedMap<String, Object> headers = response.getHeaders();
      headers.putSingle(LimitHeaders.LIMIT, LIMIT);
      headers.putSingle(LimitHeaders.REMAINING, Long.toString(probe.getRemainingTokens()));
      headers.putSingle(LimitHeaders.RESET, Bucket4jFilter.reset(probe));
    }
  }
}
