package dev.sluice.jaxrs;

import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimits;
import dev.sluice.RequestLimits;
import jakarta.annotation.PreDestroy;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Limits the rate of requests to a Jakarta REST application. Register the class or an instance. Its
 * rules come from {@link RateLimit} annotations and from the application properties that start with
 * {@code sluice.} or, with no settings at all, from {@code sluice.properties} on the class path.
 */
public class RateLimitFeature implements Feature, AutoCloseable {
  private final RestRuntime.Options options;
  private volatile @Nullable RestRuntime runtime;

  /** Creates a feature with no settings in code. */
  public RateLimitFeature() {
    this(RateLimitConfig.builder().build());
  }

  /** Creates a feature with settings in code, which properties may add to or override. */
  public RateLimitFeature(RateLimitConfig config) {
    options = new RestRuntime.Options(requireNonNull(config), null);
  }

  /**
   * Creates a feature for a runtime that does not tell Sluice who is calling.
   *
   * @param peerAddress gives the IP address at the other end of a request's connection, to which
   *     {@code trusted-proxies} then applies. Requests for which it gives none share one allowance.
   */
  public RateLimitFeature(
      RateLimitConfig config, Function<ContainerRequestContext, @Nullable String> peerAddress) {
    options = new RestRuntime.Options(requireNonNull(config), requireNonNull(peerAddress));
  }

  /**
   * Returns the application's rules within a request, with its decision and client address. A
   * resource method gets the request as a {@code @Context ContainerRequestContext} parameter.
   *
   * @throws IllegalStateException if the feature has not seen the request
   */
  public static RequestLimits limits(ContainerRequestContext request) {
    return admissionOf(request).limits();
  }

  /**
   * Returns the rules of all the application's filters and features, for use outside a request.
   *
   * @throws IllegalStateException if the application has not started
   */
  public RateLimits limits() {
    RestRuntime current = runtime;
    if (current == null) {
      throw new IllegalStateException(
          "this RateLimitFeature is not registered with an application that has started");
    }
    return current.engine().limits();
  }

  /**
   * Returns the standard refusal for a charge that the application made and a rule refused. Its
   * limit headers are added as it is sent.
   */
  public static Response refusal(ContainerRequestContext request, Decision decision) {
    return admissionOf(request).refuse(decision);
  }

  private static RestAdmission admissionOf(ContainerRequestContext request) {
    RestAdmission admission = RestAdmission.of(request);
    if (admission == null) {
      throw new IllegalStateException(
          "Sluice has not seen this request; register RateLimitFeature");
    }
    return admission;
  }

  /** Called by the runtime. On a client it does nothing. */
  @Override
  public boolean configure(FeatureContext context) {
    if (context.getConfiguration().getRuntimeType() == RuntimeType.CLIENT) {
      return false;
    }
    RestRuntime found = RestRuntime.of(context, options);
    found.install(context);
    runtime = found;
    return true;
  }

  /**
   * Releases the reload thread, the MBean, the meters and the store. Jersey, Quarkus, CXF and
   * servlet containers do so when the application stops; elsewhere, call this. A second call does
   * nothing.
   */
  @Override
  @PreDestroy
  public void close() {
    RestRuntime current = runtime;
    if (current != null) {
      current.close();
    }
  }
}
