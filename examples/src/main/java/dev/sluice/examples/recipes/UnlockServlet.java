package dev.sluice.examples.recipes;

import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Lets support staff lift a name's lockouts, from whichever addresses they were earned. */
public final class UnlockServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response) {
    if (request.isUserInRole("support")) {
      RateLimitFilter.limits(getServletContext())
          .reset("login", Accounts.canonical(request.getParameter("name")));
      response.setStatus(204);
    } else {
      response.setStatus(403);
    }
  }
}
