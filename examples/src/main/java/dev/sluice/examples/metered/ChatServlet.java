package dev.sluice.examples.metered;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.servlet.RateLimitFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/// Answers a POST to /api/chat from another thread, and a GET of /usage.
public final class ChatServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String question = new String(request.getInputStream().readAllBytes(), UTF_8);
    AtomicLong words = new AtomicLong();
    request.setAttribute("words", words);
    AsyncContext async = request.startAsync();
    async.start(() -> {
      try {
        Chat.answer(question, response.getOutputStream(), words);
        async.complete();
      } catch (IOException _) {
        completeIfOpen(async);
      }
    });
  }

  private static void completeIfOpen(AsyncContext async) {
    try {
      async.complete();
    } catch (IllegalStateException _) {
      // The client left, and the container has ended the request itself.
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String customer = (String) request.getAttribute("customer");
    response.getWriter().print(Chat.usagePage(RateLimitFilter.limits(request), customer));
  }
}
