package dev.sluice.examples.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Base64;

/// Logins that know nothing of Sluice. The query's `read` says how the form is read.
public final class PlainLoginServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final String ACCOUNT = "jürgen:süß";

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String how = String.valueOf(request.getQueryString());
    request.setCharacterEncoding(how.contains("read=latin") ? "ISO-8859-1" : "UTF-8");
    if (how.contains("read=body")) {
      response.getOutputStream().write(request.getInputStream().readAllBytes());
    } else if (how.contains("read=later")) {
      request.startAsync().dispatch("/later?now");
    } else {
      String given = request.getParameter("username") + ":" + request.getParameter("password");
      response.sendRedirect(given.equals(ACCOUNT) ? "/home" : "/login?error");
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response) {
    String right = "Basic " + Base64.getEncoder().encodeToString(ACCOUNT.getBytes(UTF_8));
    response.setStatus(right.equals(request.getHeader("Authorization")) ? 200 : 401);
  }
}
