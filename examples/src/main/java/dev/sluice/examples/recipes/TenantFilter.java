package dev.sluice.examples.recipes;

import dev.sluice.RateLimitConfig;
import dev.sluice.Request;
import dev.sluice.servlet.RateLimitFilter;
import java.util.Set;

/** Limits by a key, plan and cost that code works out, and words its own refusal. */
public final class TenantFilter extends RateLimitFilter {
  private static final Set<String> PAYING = Set.of("acme");

  /** Declared in web.xml like the plain filter. Its init-params add to these settings. */
  public TenantFilter() {
    super(
        RateLimitConfig.builder()
            .rule("address", rule -> rule.limit("1000/min"))
            .rule(
                "tenant",
                rule ->
                    rule.path("/tenants/*")
                        .key(TenantFilter::tenantOf)
                        .plan(request -> PAYING.contains(tenantOf(request)) ? "paying" : null)
                        .cost(request -> request.method().equals("GET") ? 1 : 5)
                        .limit("10/min")
                        .limit("paying", "100/min"))
            .refusalWriter((request, decision, standard) ->
                standard.withBody("application/json", "{\"error\":\"slow_down\"}"))
            .build());
  }

  private static String tenantOf(Request request) {
    String[] segments = request.path().split("/", 4);
    return segments.length > 2 ? segments[2] : "";
  }
}
