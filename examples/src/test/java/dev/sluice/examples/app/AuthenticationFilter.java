package dev.sluice.examples.app;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;

/** The test application's authentication, which believes what headers tell it. */
public final class AuthenticationFilter extends HttpFilter {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    String user = request.getHeader("X-User");
    if ("intruder".equals(user)) {
      response.setStatus(401);
      return;
    }
    request.setAttribute("plan", request.getHeader("X-Plan"));
    request.setAttribute("cost", request.getHeader("X-Cost"));
    chain.doFilter(
        new HttpServletRequestWrapper(request) {
          @Override
          public Principal getUserPrincipal() {
            return user == null ? null : () -> user;
          }

          @Override
          public boolean isUserInRole(String role) {
            return role.equals(getHeader("X-Role"));
          }
        },
        response);
  }
}
