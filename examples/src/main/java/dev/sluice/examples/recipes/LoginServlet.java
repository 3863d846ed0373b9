package dev.sluice.examples.recipes;

import dev.sluice.Decision;
import dev.sluice.RequestLimits;
import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A form login at /login and a JSON login at /api/login, sharing one count of failures. */
public final class LoginServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getServletPath().endsWith("/api/login")) {
      JsonNode json = JsonMapper.shared().readTree(request.getInputStream());
      logIn(json.path("name").asString(), json.path("password").asString(), 401, request, response);
    } else {
      // A form shows itself again after a failure, so its status is 200 either way.
      logIn(request.getParameter("name"), request.getParameter("password"), 200, request, response);
    }
  }

  private static void logIn(
      String typedName,
      String password,
      int failureStatus,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException {
    String name = Accounts.canonical(typedName);
    RequestLimits limits = RateLimitFilter.limits(request);
    // Charged before the password is checked, so that parallel guesses cannot slip in.
    Decision attempt = limits.charge("login", name, limits.clientAddress());
    if (!attempt.allowed()) {
      RateLimitFilter.refuse(request, response, attempt);
    } else if (Accounts.verify(name, password)) {
      attempt.forgive();
      response.getWriter().print("welcome");
    } else {
      response.setStatus(failureStatus);
      response.getWriter().print("wrong name or password");
    }
  }
}
