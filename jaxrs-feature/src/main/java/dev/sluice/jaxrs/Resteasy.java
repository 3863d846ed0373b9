package dev.sluice.jaxrs;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.CompletionCallback;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.FeatureContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.core.ResteasyContext;
import org.jboss.resteasy.plugins.server.Cleanables;
import org.jboss.resteasy.spi.HttpRequest;
import org.jboss.resteasy.spi.HttpResponse;
import org.jboss.resteasy.spi.ResteasyAsynchronousContext;
import org.jboss.resteasy.spi.ResteasyConfiguration;
import org.jspecify.annotations.Nullable;

/** RESTEasy, on any server. */
final class Resteasy extends Vendor {
  private final boolean hasServletApi = canUse(ServletConnection.API);

  private Resteasy() {}

  static Vendor create() {
    return new Resteasy();
  }

  @Override
  void install(FeatureContext context, Installation installation) {
    // RESTEasy may configure a feature before it has copied the application's properties.
    Map<String, Object> properties = new HashMap<>();
    ResteasyConfiguration parameters = ResteasyContext.getContextData(ResteasyConfiguration.class);
    if (parameters != null) {
      parameters
          .getParameterNames()
          .forEach(name -> properties.put(name, parameters.getParameter(name)));
    }
    Application application = ResteasyContext.getContextData(Application.class);
    if (application != null) {
      properties.putAll(application.getProperties());
    }
    properties.putAll(context.getConfiguration().getProperties());
    Home home = hasServletApi ? OnServlets.home(installation) : Home.standalone();
    installation.start(home, properties, application == null ? null : listedBy(application));
  }

  /** The classes that an application lists, or null if it leaves them to be found. */
  @SuppressWarnings("deprecation") // Singletons are deprecated, and still served.
  private static @Nullable Collection<Class<?>> listedBy(Application application) {
    List<Class<?>> classes = new ArrayList<>(application.getClasses());
    application.getSingletons().forEach(singleton -> classes.add(singleton.getClass()));
    return classes.stream().anyMatch(type -> new Hierarchy(type).isRootResource()) ? classes : null;
  }

  @Override
  boolean knowsPeers() {
    return true;
  }

  @Override
  Connection connection() {
    Connection servlet = hasServletApi ? OnServlets.connection() : null;
    return servlet != null ? servlet : current(HttpRequest.class)::getRemoteAddress;
  }

  /** A request that stays on its thread ends when RESTEasy cleans up, even after an exception. */
  @Override
  void follow(Passage passage) {
    ResteasyAsynchronousContext async = current(HttpRequest.class).getAsyncContext();
    current(Cleanables.class)
        .addCleanable(() -> {
          if (!async.isSuspended()) {
            passage.expectNoChange();
            passage.end();
          }
        });
  }

  @Override
  void endWithResponse(Passage passage) {
    ResteasyAsynchronousContext async = current(HttpRequest.class).getAsyncContext();
    if (async.isSuspended()) {
      async.getAsyncResponse().register((CompletionCallback) failure -> passage.end());
    }
  }

  /** Lets a resource ask for {@code @Context ContainerRequestContext}, as it can on Jersey. */
  @Override
  void expose(ContainerRequestContext request) {
    ResteasyContext.pushContext(ContainerRequestContext.class, request);
  }

  @Override
  void sendErrorPage(int status) {
    try {
      current(HttpResponse.class).sendError(status);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static <T> T current(Class<T> type) {
    return ResteasyContext.getRequiredContextData(type);
  }

  private static final class OnServlets {
    static Home home(Installation installation) {
      ServletContext context = ResteasyContext.getContextData(ServletContext.class);
      if (context == null) {
        return Home.standalone();
      }
      RateLimitCleanup.onStop(context, installation::close);
      return ServletConnection.homeIn(context);
    }

    static @Nullable Connection connection() {
      HttpServletRequest request = ResteasyContext.getContextData(HttpServletRequest.class);
      return request == null
          ? null
          : new ServletConnection(request, current(HttpServletResponse.class));
    }
  }
}
