package dev.sluice.jaxrs;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.cxf.Bus;
import org.apache.cxf.continuations.Continuation;
import org.apache.cxf.continuations.ContinuationProvider;
import org.apache.cxf.endpoint.Server;
import org.apache.cxf.endpoint.ServerLifeCycleListener;
import org.apache.cxf.endpoint.ServerLifeCycleManager;
import org.apache.cxf.interceptor.InterceptorChain;
import org.apache.cxf.interceptor.OutgoingChainInterceptor;
import org.apache.cxf.jaxrs.ext.ContextProvider;
import org.apache.cxf.jaxrs.impl.PathSegmentImpl;
import org.apache.cxf.jaxrs.model.ClassResourceInfo;
import org.apache.cxf.jaxrs.model.OperationResourceInfoStack;
import org.apache.cxf.jaxrs.provider.AbstractConfigurableProvider;
import org.apache.cxf.message.Message;
import org.apache.cxf.phase.AbstractPhaseInterceptor;
import org.apache.cxf.phase.Phase;
import org.apache.cxf.phase.PhaseInterceptorChain;
import org.apache.cxf.resource.ResourceManager;
import org.apache.cxf.resource.ResourceResolver;
import org.apache.cxf.transport.MessageObserver;
import org.jspecify.annotations.Nullable;

/// Apache CXF. Each of its HTTP transports has a servlet request.
final class Cxf extends RestRuntime {
  Cxf(Options options) {
    super(options);
  }

  @Override
  void install(FeatureContext context) {
    // CXF offers a dynamic feature no sub-resource, so one filter serves all methods.
    Filters.register(context, this, new Filters.BeforeAuthentication(this, null));
    DisconnectWatch.register(context);
    context.register(new RequestParameter());
    context.register(new Lifecycle(context.getConfiguration().getProperties()));
  }

  private void start(Bus bus, Map<String, Object> given) {
    ServletContext servlets = servletContextOf(bus);
    if (servlets == null) {
      start(new RestDeployment(given));
      return;
    }
    refuseInitParameters(servlets);
    Map<String, Object> properties = new HashMap<>(given);
    Collections.list(servlets.getInitParameterNames())
        .forEach(name -> properties.putIfAbsent(name, servlets.getInitParameter(name)));
    start(new ServletDeployment(properties, servlets));
    RateLimitCleanup.onStop(servlets, this::close);
  }

  /// Until the first request, CXF has the context only in a field of one of its resolvers.
  private static @Nullable ServletContext servletContextOf(Bus bus) {
    for (ResourceResolver resolver :
        bus.getExtension(ResourceManager.class).getResourceResolvers()) {
      if (resolver.getClass().getSimpleName().equals("ServletContextResourceResolver")) {
        try {
          Field field = resolver.getClass().getDeclaredField("servletContext");
          field.setAccessible(true);
          ServletContext context = (ServletContext) field.get(resolver);
          // A container's own CXF may share one bus among its applications.
          ClassLoader loader = context.getClassLoader();
          if (loader == null || loader.equals(Thread.currentThread().getContextClassLoader())) {
            return context;
          }
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("CXF did not tell its servlet context", e);
        }
      }
    }
    return null;
  }

  private static void refuseInitParameters(ServletContext context) {
    context
        .getServletRegistrations()
        .forEach((name, servlet) -> {
          if (String.valueOf(servlet.getClassName()).startsWith("org.apache.cxf.")
              && servlet.getInitParameters().keySet().stream()
                  .anyMatch(RestDeployment::isSetting)) {
            throw fault(
                "CXF does not show a feature the init-params of the servlet "
                    + name
                    + "; give Sluice's settings as context-params or application properties");
          }
        });
  }

  @Override
  RestRequest viewOf(ContainerRequestContext request) {
    ServletConnection connection = connection();
    return new RestRequest(request, connection) {
      // As @PathParam has it, since here UriInfo leaves matrix parameters in the value.
      @Override
      public @Nullable String pathParameter(String name) {
        List<String> raw = original().getUriInfo().getPathParameters(false).get(name);
        return raw == null ? null : new PathSegmentImpl(raw.getLast(), true).getPath();
      }

      // CXF also reads a form from a body of no type, or of any type.
      @Override
      boolean hasForm() {
        MediaType type = original().getMediaType();
        return type == null || type.isCompatible(MediaType.APPLICATION_FORM_URLENCODED_TYPE);
      }

      @Override
      @Nullable String fieldOfEmptyBody(String name) {
        return connection.request().getParameter(name);
      }
    };
  }

  private static ServletConnection connection() {
    return new ServletConnection(
        (HttpServletRequest) requireNonNull(incoming().get("HTTP.REQUEST")),
        (HttpServletResponse) requireNonNull(incoming().get("HTTP.RESPONSE")));
  }

  private static Message incoming() {
    return PhaseInterceptorChain.getCurrentMessage().getExchange().getInMessage();
  }

  /// A request ends with its chain of interceptors, with a fault, or while it is suspended.
  @Override
  void follow(RestAdmission admission, ContainerRequestContext request) {
    Message message = incoming();
    InterceptorChain chain = message.getInterceptorChain();
    chain.add(new ChainEnd(admission));
    MessageObserver faults = chain.getFaultObserver();
    chain.setFaultObserver(failed -> {
      admission.failed(failed.getContent(Exception.class));
      admission.expect(500);
      try {
        faults.onMessage(failed);
      } finally {
        admission.finish();
      }
    });
    ContinuationProvider continuations = message.get(ContinuationProvider.class);
    if (continuations != null) {
      message.put(ContinuationProvider.class, new Suspensions(continuations, admission));
    }
  }

  @Override
  void beforeResource(ContainerRequestContext request) {
    incoming().put(ContainerRequestContext.class, request);
  }

  @Override
  void afterFilters(RestAdmission admission) {}

  @Override
  void sendErrorPage(int status) {
    incoming().getExchange().put("http.request.redirected", true);
    try {
      connection().servletResponse().sendError(status);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  Rules rulesOf(ContainerRequestContext request, @Nullable Handler bound) {
    OperationResourceInfoStack calls = incoming().get(OperationResourceInfoStack.class);
    return calls == null
        ? Rules.NONE
        : resources()
            .nearest(
                calls.reversed().stream()
                    .map(it ->
                        new Handler(it.getRealClass(), it.getMethodInfo().getMethodToInvoke()))
                    .toList());
  }

  /// Lets a resource ask for `@Context ContainerRequestContext`, as it can on Jersey.
  private static final class RequestParameter implements ContextProvider<ContainerRequestContext> {
    @Override
    public ContainerRequestContext createContext(Message message) {
      return message.get(ContainerRequestContext.class);
    }
  }

  /// Only to a body's reader or writer does CXF show the application's resources and their bus, so
  /// this is a writer that writes nothing. Their server is the next to start on the same thread.
  private final class Lifecycle extends AbstractConfigurableProvider
      implements MessageBodyWriter<Lifecycle>, ServerLifeCycleListener {
    private final Map<String, Object> properties;
    private volatile @Nullable Thread starting;
    private volatile @Nullable Server own;

    Lifecycle(Map<String, Object> properties) {
      this.properties = properties;
    }

    @Override
    public void init(List<ClassResourceInfo> roots) {
      // CXF starts no application without a resource.
      Bus bus = roots.getFirst().getBus();
      start(bus, properties);
      declare(roots.stream().<Class<?>>map(ClassResourceInfo::getServiceClass).toList(), true);
      starting = Thread.currentThread();
      bus.getExtension(ServerLifeCycleManager.class).registerListener(this);
    }

    @Override
    public boolean isWriteable(Class<?> type, Type generic, Annotation[] notes, MediaType media) {
      return false;
    }

    @Override
    public void writeTo(
        Lifecycle entity,
        Class<?> type,
        Type generic,
        Annotation[] notes,
        MediaType media,
        MultivaluedMap<String, Object> headers,
        OutputStream body) {}

    @Override
    public void startServer(Server server) {
      if (Thread.currentThread().equals(starting)) {
        starting = null;
        own = server;
      }
    }

    @Override
    public void stopServer(Server server) {
      if (server.equals(own)) {
        close();
      }
    }
  }

  private static final class ChainEnd extends AbstractPhaseInterceptor<Message> {
    private final RestAdmission admission;

    ChainEnd(RestAdmission admission) {
      super(Phase.POST_INVOKE);
      addAfter(OutgoingChainInterceptor.class.getName());
      this.admission = admission;
    }

    @Override
    public void handleMessage(Message message) {
      if (!admission.connection().finishOnCompletion(admission)) {
        admission.finish();
      }
    }
  }

  private record Suspensions(ContinuationProvider server, RestAdmission admission)
      implements ContinuationProvider {
    @Override
    public Continuation getContinuation() {
      Continuation continuation = server.getContinuation();
      admission.connection().finishOnCompletion(admission);
      return continuation;
    }

    @Override
    public void complete() {
      server.complete();
    }
  }
}
