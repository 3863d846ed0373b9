package dev.sluice.examples.rest;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;

/** Believes what headers tell it. Like many such filters, it declares no priority. */
public class Authentication implements ContainerRequestFilter {
  @Override
  public void filter(ContainerRequestContext request) {
    String user = request.getHeaderString("X-User");
    if ("intruder".equals(user)) {
      request.abortWith(Response.status(401).build());
      return;
    }
    Map.of("plan", "X-Plan", "cost", "X-Cost")
        .forEach((name, header) ->
            Optional.ofNullable(request.getHeaderString(header))
                .ifPresent(value -> request.setProperty(name, value)));
    request.setSecurityContext(new Caller(user, request.getHeaderString("X-Role")));
  }

  private record Caller(String name, String role) implements SecurityContext {
    @Override
    public Principal getUserPrincipal() {
      return name == null ? null : () -> name;
    }

    @Override
    public boolean isUserInRole(String wanted) {
      return wanted.equals(role);
    }

    @Override
    public boolean isSecure() {
      return false;
    }

    @Override
    public String getAuthenticationScheme() {
      return "header";
    }
  }
}
