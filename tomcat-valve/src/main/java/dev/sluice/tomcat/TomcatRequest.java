package dev.sluice.tomcat;

import dev.sluice.servlet.ServletRequestView;
import dev.sluice.spi.Admission;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.jspecify.annotations.Nullable;

/// A request as both of a Valve's stages see it.
class TomcatRequest extends ServletRequestView {
  // An application with its own copy of Sluice replaces the usual attribute between the stages.
  private static final String OWN_ADMISSION = "dev.sluice.tomcat.admission";

  private final boolean manyApplications;

  TomcatRequest(HttpServletRequest request, HttpServletResponse response, Container valves) {
    super(request, response);
    this.manyApplications = !(valves instanceof Context);
  }

  /// Above several applications, a pattern may begin with one's context path.
  @Override
  public List<String> otherPaths() {
    List<String> below = super.otherPaths();
    String context = manyApplications ? original().getServletContext().getContextPath() : "";
    if (context.isEmpty()) {
      return below;
    }
    List<String> all = new ArrayList<>(below);
    below.forEach(path -> all.add(whole(context, path)));
    all.add(whole(context, path()));
    return all;
  }

  private static String whole(String context, String path) {
    return context + (path.endsWith("/") ? path.substring(0, path.length() - 1) : path);
  }

  @Override
  public @Nullable Object attribute(String name) {
    return super.attribute(name.equals(Admission.ATTRIBUTE) ? OWN_ADMISSION : name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    super.setAttribute(name, value);
    if (name.equals(Admission.ATTRIBUTE)) {
      super.setAttribute(OWN_ADMISSION, value);
    }
  }
}
