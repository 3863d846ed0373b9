package dev.sluice.jaxrs;

import static java.util.Objects.requireNonNull;

import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;
import org.apache.cxf.continuations.Continuation;
import org.apache.cxf.continuations.ContinuationProvider;
import org.apache.cxf.interceptor.InterceptorChain;
import org.apache.cxf.interceptor.OutgoingChainInterceptor;
import org.apache.cxf.jaxrs.ext.ContextProvider;
import org.apache.cxf.jaxrs.impl.PathSegmentImpl;
import org.apache.cxf.jaxrs.model.OperationResourceInfoStack;
import org.apache.cxf.message.Message;
import org.apache.cxf.phase.AbstractPhaseInterceptor;
import org.apache.cxf.phase.Phase;
import org.apache.cxf.phase.PhaseInterceptorChain;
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
    context.register(new CxfLifecycle(this, context.getConfiguration().getProperties()));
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
  void sendErrorPage(int status) throws IOException {
    incoming().getExchange().put("http.request.redirected", true);
    connection().servletResponse().sendError(status);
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

  private static final class ChainEnd extends AbstractPhaseInterceptor<Message> {
    private final RestAdmission admission;

    ChainEnd(RestAdmission admission) {
      super(Phase.POST_INVOKE);
      addAfter(OutgoingChainInterceptor.class.getName());
      this.admission = admission;
    }

    @Override
    public void handleMessage(Message message) {
      if (!admission.finishOnCompletion()) {
        admission.finish();
      }
    }
  }

  private record Suspensions(ContinuationProvider server, RestAdmission admission)
      implements ContinuationProvider {
    @Override
    public Continuation getContinuation() {
      Continuation continuation = server.getContinuation();
      admission.finishOnCompletion();
      return continuation;
    }

    @Override
    public void complete() {
      server.complete();
    }
  }
}
