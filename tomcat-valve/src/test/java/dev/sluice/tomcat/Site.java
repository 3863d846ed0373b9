package dev.sluice.tomcat;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/// The one servlet of the test applications.
public final class Site extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = request.getServletPath();
    request.setCharacterEncoding("UTF-8");
    String answer =
        switch (path.substring(path.lastIndexOf('/'))) {
          case "/body" -> new String(request.getInputStream().readAllBytes(), UTF_8);
          case "/name" -> request.getParameter("name");
          default -> path + " for " + request.getRemoteUser();
        };
    response.getOutputStream().write(answer.getBytes(UTF_8));
  }
}
