package dev.sluice.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HexFormat;
import java.util.function.Function;

/**
 * The filter that a team writes around Bucket4j and Caffeine, with Sluice's headers and refusal.
 */
final class Bucket4jFilter implements Filter {
  private final Function<String, ConsumptionProbe> limiter;
  private final String limit;
  private final Function<HttpServletRequest, String> key;

  Bucket4jFilter(long burst, Duration perToken, Function<HttpServletRequest, String> key) {
    this.limiter = Limiters.bucket4j(burst, perToken, 1_000_000);
    this.limit = Long.toString(burst);
    this.key = key;
  }

  /** Groups an IPv6 client by its /64, as it must be for the limit to hold. */
  static String network(String address) {
    if (address.indexOf(':') < 0) {
      return address;
    }
    try {
      return HexFormat.of().formatHex(InetAddress.getByName(address).getAddress(), 0, 8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The address that the one proxy appended. */
  static String forwarded(HttpServletRequest request) {
    String chain = request.getHeader("X-Forwarded-For");
    boolean trusted = chain != null && request.getRemoteAddr().startsWith("10.");
    return trusted ? chain.substring(chain.lastIndexOf(',') + 1).strip() : request.getRemoteAddr();
  }

  /** When the bucket is full again, in seconds since the epoch. */
  static String reset(ConsumptionProbe probe) {
    long millis = System.currentTimeMillis() + probe.getNanosToWaitForReset() / 1_000_000;
    return Long.toString((millis + 999) / 1000);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse servletResponse, FilterChain chain)
      throws IOException, ServletException {
    HttpServletResponse response = (HttpServletResponse) servletResponse;
    ConsumptionProbe probe = limiter.apply(key.apply((HttpServletRequest) request));
    response.setHeader(LimitHeaders.LIMIT, limit);
    response.setHeader(LimitHeaders.REMAINING, Long.toString(probe.getRemainingTokens()));
    response.setHeader(LimitHeaders.RESET, reset(probe));
    if (probe.isConsumed()) {
      chain.doFilter(request, response);
      return;
    }
    long seconds = (probe.getNanosToWaitForRefill() + 999_999_999) / 1_000_000_000;
    response.setStatus(429);
    response.setHeader("Retry-After", Long.toString(seconds));
    response.setHeader("Cache-Control", "no-store");
    response.setContentType("application/problem+json");
    String body =
        "{\"title\":\"Too Many Requests\",\"status\":429,\"detail\":\"Try again in "
            + seconds
            + " s.\"}\n";
    response.getOutputStream().write(body.getBytes(UTF_8));
  }
}
