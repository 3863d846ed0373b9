package dev.sluice.jaxrs;

import static org.jboss.resteasy.core.ResteasyContext.getContextData;
import static org.jboss.resteasy.core.ResteasyContext.getRequiredContextData;

import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.CompletionCallback;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.FeatureContext;
import java.io.IOException;
import java.util.ArrayList;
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

/// RESTEasy, on any server.
final class Resteasy extends RestRuntime {
  private final boolean hasServletApi = canUse(ServletDeployment.API);

  Resteasy(Options options) {
    super(options);
  }

  @Override
  @SuppressWarnings("deprecation") // Singletons are deprecated, and still served.
  void install(FeatureContext context) {
    Filters.register(context, this);
    // RESTEasy may configure a feature before it has copied the application's properties.
    Map<String, Object> properties = new HashMap<>();
    List<Class<?>> listed = new ArrayList<>();
    ResteasyConfiguration init = getContextData(ResteasyConfiguration.class);
    if (init != null) {
      init.getParameterNames().forEach(name -> properties.put(name, init.getParameter(name)));
    }
    Application application = getContextData(Application.class);
    if (application != null) {
      properties.putAll(application.getProperties());
      listed.addAll(application.getClasses());
      application.getSingletons().forEach(singleton -> listed.add(singleton.getClass()));
    }
    properties.putAll(context.getConfiguration().getProperties());
    ServletContext servlets = hasServletApi ? getContextData(ServletContext.class) : null;
    if (servlets != null) {
      RateLimitCleanup.onStop(servlets, this::close);
      start(new ServletDeployment(properties, servlets));
    } else {
      start(new RestDeployment(properties));
    }
    // An application that lists no resource leaves them to be found.
    declare(listed, listed.stream().anyMatch(Resources::isRoot));
  }

  @Override
  RestRequest viewOf(ContainerRequestContext context) {
    HttpServletRequest request = hasServletApi ? getContextData(HttpServletRequest.class) : null;
    HttpRequest own = getRequiredContextData(HttpRequest.class);
    Connection connection =
        request == null
            ? own::getRemoteAddress
            : new ServletConnection(request, getRequiredContextData(HttpServletResponse.class));
    return new RestRequest(context, connection) {
      @Override
      @Nullable String fieldOfEmptyBody(String name) {
        return own.getDecodedFormParameters().getFirst(name);
      }
    };
  }

  /// RESTEasy cleans up as the request leaves its first thread, even after an exception.
  @Override
  void follow(RestAdmission admission, ContainerRequestContext request) {
    ResteasyAsynchronousContext async = asyncContext();
    getRequiredContextData(Cleanables.class)
        .addCleanable(() -> {
          if (admission.finishOnCompletion()) {
            return;
          }
          if (async.isSuspended() && admission.connection().response() == null) {
            async.getAsyncResponse().register((CompletionCallback) _ -> admission.finish());
          } else {
            admission.finish();
          }
        });
  }

  /// Outside a servlet container, nothing tells of the end of an event stream.
  @Override
  void afterFilters(RestAdmission admission) {
    if (admission.connection().response() == null && asyncContext().isSuspended()) {
      admission.finish();
    }
  }

  private static ResteasyAsynchronousContext asyncContext() {
    return getRequiredContextData(HttpRequest.class).getAsyncContext();
  }

  /// Lets a resource ask for `@Context ContainerRequestContext`, as it can on Jersey.
  @Override
  void beforeResource(ContainerRequestContext request) {
    ResteasyContext.pushContext(ContainerRequestContext.class, request);
  }

  @Override
  void sendErrorPage(int status) throws IOException {
    getRequiredContextData(HttpResponse.class).sendError(status);
  }
}
