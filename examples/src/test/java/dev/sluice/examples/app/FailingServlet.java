package dev.sluice.examples.app;

import dev.sluice.examples.harness.Probe;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import java.lang.ref.WeakReference;

/** Stops its application's start-up, after the filters have started. */
public final class FailingServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  public void init() throws ServletException {
    Probe.LOADERS.add(new WeakReference<>(getClass().getClassLoader()));
    throw new ServletException("as the test asked");
  }
}
