package dev.sluice.jaxrs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Decision;
import dev.sluice.Refusal;
import dev.sluice.RequestLimits;
import dev.sluice.spi.Admission;
import dev.sluice.spi.AnnotationReader.Handler;
import dev.sluice.spi.AnnotationReader.Rules;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.Stage;
import dev.sluice.spi.Verdict;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One request's [Admission], with the rules of its resource and what is known of its outcome. Each
/// check returns the refusal to send, or null.
final class RestAdmission {
  static final String PROPERTY = "dev.sluice.jaxrs.admission";
  private static final String ERROR_PAGE = "jakarta.servlet.error.status_code";

  private final RestRuntime runtime;
  private final Connection connection;
  private final RestRequest request;
  private final RestResponse response;
  private final Admission admission;
  // Null until the request has been checked.
  private @Nullable Rules rules;
  // With no response from the runtime, the server sends this.
  private volatile int status = 500;
  private volatile boolean clientLeft;
  private boolean ending;
  private boolean finished;

  RestAdmission(RestRuntime runtime, RestRequest request) {
    this.runtime = runtime;
    this.request = request;
    connection = request.connection();
    response = new RestResponse(connection.response());
    Admission earlier = request.attribute(ERROR_PAGE) == null ? null : Admission.of(request);
    if (earlier == null) {
      admission = runtime.engine().admit(request, response);
    } else {
      // An error page belongs to the request that was decided.
      admission = earlier;
      rules = new Rules(List.of(), true);
      finished = true;
    }
    request.setAttribute(PROPERTY, this);
  }

  static @Nullable RestAdmission of(ContainerRequestContext context) {
    return context.getProperty(PROPERTY) instanceof RestAdmission admission ? admission : null;
  }

  /// Only for a filter's context: a resource's may be a proxy that works on one thread.
  RestAdmission movedTo(ContainerRequestContext phase) {
    request.moveTo(phase);
    return this;
  }

  Connection connection() {
    return connection;
  }

  /// See [Connection#finishOnCompletion].
  boolean finishOnCompletion() {
    return connection.finishOnCompletion(this);
  }

  synchronized @Nullable Response beforeAuthentication(@Nullable Handler bound) {
    if (rules == null || !rules.lifted()) {
      rules = runtime.rulesOf(request.original(), bound);
    }
    return checkWithBody(Stage.BEFORE_AUTH, rules);
  }

  synchronized @Nullable Response afterAuthentication() {
    return rules == null ? checkOnce(Stage.AFTER_AUTH) : checkWithBody(Stage.AFTER_AUTH, rules);
  }

  private @Nullable Response checkWithBody(Stage stage, Rules inForce) {
    return request.lendingBody(() -> check(stage, inForce));
  }

  boolean isChecked() {
    return rules != null;
  }

  /// Charges a request that was answered before it met a stage, such as a 404 or a 405.
  synchronized @Nullable Response unmatched(int answer) {
    return isChecked() ? null : checkOnce(answer == 401 ? Stage.BEFORE_AUTH : Stage.AFTER_AUTH);
  }

  private @Nullable Response checkOnce(Stage stage) {
    // Set first, so that a wrong annotation fails the request once, and not its error response too.
    rules = Rules.NONE;
    rules = new Rules(runtime.rulesOf(request.original(), null).declared(), false);
    return check(stage, rules);
  }

  private @Nullable Response check(Stage stage, Rules inForce) {
    if (inForce.lifted()) {
      return null;
    }
    if (finished) {
      // The client has left, and work that can no longer be charged must not be done.
      return Response.status(Response.Status.SERVICE_UNAVAILABLE).build();
    }
    return switch (admission.check(stage, inForce.declared())) {
      case Verdict.Proceed _ -> null;
      case Verdict.Wait wait -> wait.await() ? null : toResponse(wait.refusal());
      case Verdict.Refuse(Refusal refusal) -> toResponse(refusal);
    };
  }

  RequestLimits limits() {
    return admission.limits(request);
  }

  Response refuse(Decision decision) {
    return toResponse(admission.refuse(request, decision));
  }

  private Response toResponse(Refusal refusal) {
    Response.ResponseBuilder builder = Response.status(refusal.status());
    String body = refusal.body();
    if (body != null) {
      builder.type(refusal.contentType()).entity(body.getBytes(UTF_8));
    } else if (!ending) {
      try {
        runtime.sendErrorPage(refusal.status());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return builder.build();
  }

  /// Completes the headers of the response that the application's filters have left.
  void respondWith(ContainerResponseContext sent) {
    response.applyTo(sent);
    expect(sent.getStatus());
    runtime.afterFilters(this);
  }

  boolean awaitsOutcome() {
    return admission.awaitsOutcome();
  }

  /// Notes the status that the client will get, unless it already has another.
  void expect(int next) {
    status = next;
  }

  /// Notes an exception, in case it means that the client has left.
  synchronized void failed(@Nullable Throwable failure) {
    if (!finished && failure != null) {
      clientLeft |= Outcome.isClientFault(failure, connection.sentStatus() != 0);
    }
  }

  void clientLeft() {
    clientLeft = true;
  }

  /// Ends the admission. Only the first call counts, and a second returns once that is over.
  synchronized void finish() {
    if (finished) {
      return;
    }
    ending = true;
    int sent = connection.sentStatus();
    Outcome outcome = clientLeft ? Outcome.CLIENT_LEFT : new Outcome(sent == 0 ? status : sent);
    try {
      // A request that failed before every filter is charged too.
      unmatched(outcome.status());
    } finally {
      finished = true;
      admission.finish(outcome);
    }
  }
}
