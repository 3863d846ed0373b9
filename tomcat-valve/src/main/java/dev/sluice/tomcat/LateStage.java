package dev.sluice.tomcat;

import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.Lifecycle;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.jspecify.annotations.Nullable;

/// A Valve's second stage: the last filter of each application below it. Only there is the user
/// known, whether Tomcat or one of the application's filters has authenticated them.
final class LateStage implements Filter {
  private final RateLimitValve valve;
  // An application may be below several Valves.
  private final String name = "sluice-valve-" + UUID.randomUUID();

  LateStage(RateLimitValve valve) {
    this.valve = valve;
  }

  /// Joins each application in a container whenever that starts, those deployed later too.
  void follow(Container container) {
    if (container instanceof Context context) {
      context.addLifecycleListener(event -> {
        if (event.getType().equals(Lifecycle.CONFIGURE_START_EVENT)
            && valve.getContainer() != null) {
          join(context);
        }
      });
    } else {
      Stream.of(container.findChildren()).forEach(this::follow);
      container.addContainerListener(event -> {
        if (event.getType().equals(Container.ADD_CHILD_EVENT)) {
          follow((Container) event.getData());
        }
      });
    }
  }

  /// False for an application that was running before the Valve was added.
  boolean isIn(@Nullable Context context) {
    return context != null && context.findFilterDef(name) != null;
  }

  private void join(Context context) {
    if (!context.equals(valve.getContainer())) {
      Engine.nest(valve.placeIn(context), valve.placeIn(valve.getContainer()));
    }
    if (isIn(context)) {
      return;
    }
    FilterDef filter = new FilterDef();
    filter.setFilterName(name);
    filter.setFilterClass(getClass().getName());
    filter.setFilter(this);
    filter.setAsyncSupported("true");
    context.addFilterDef(filter);
    // Filters mapped by servlet name run after all that are mapped by URL.
    FilterMap mapping = new FilterMap();
    mapping.setFilterName(name);
    mapping.addServletName("*");
    context.addFilterMap(mapping);
  }

  @Override
  public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    if (valve.getState().isAvailable()
        && request instanceof HttpServletRequest in
        && response instanceof HttpServletResponse out) {
      valve.pass(Stage.AFTER_AUTH, new TomcatRequest(in, out, valve.getContainer()), out, chain);
    } else {
      chain.doFilter(request, response);
    }
  }
}
