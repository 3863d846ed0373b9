package dev.sluice.jaxrs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sluice.Decision;
import dev.sluice.Refusal;
import dev.sluice.RequestLimits;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.http.ClientFaults;
import dev.sluice.internal.http.Gate;
import dev.sluice.internal.http.Visit;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** One request's way through the feature. Each stage returns the refusal to send, or null. */
final class Passage {
  static final String PROPERTY = "dev.sluice.jaxrs.passage";
  private static final String ERROR_DISPATCH = "jakarta.servlet.error.status_code";

  private final Installation installation;
  private final RestExchange exchange;
  private final Connection connection;
  private final Visit visit;
  private final Gate gate;
  // Null where a servlet filter came first: then that has the headers, and settles the refunds.
  private final @Nullable ReplyHeaders headers;
  // Null until the request has met a stage.
  private @Nullable Marks marks;
  // With no response from the runtime, the server sends this.
  private volatile int status = 500;

  Passage(Installation installation, RestExchange exchange, Connection connection) {
    this.installation = installation;
    this.exchange = exchange;
    this.connection = connection;
    Gate current = installation.engine().gate();
    Visit earlier = Visit.of(exchange);
    if (earlier == null) {
      this.headers = new ReplyHeaders(connection.reply());
      this.visit = Visit.start(exchange, headers, current);
    } else {
      this.headers = null;
      this.visit = earlier;
      if (earlier.isRefused() || exchange.attribute(ERROR_DISPATCH) != null) {
        // An error page belongs to the request that was decided.
        this.marks = Marks.LIFTED;
      }
    }
    this.gate = visit.pin(current);
    exchange.setAttribute(PROPERTY, this);
  }

  static @Nullable Passage of(ContainerRequestContext request) {
    if (request.getProperty(PROPERTY) instanceof Passage passage) {
      passage.exchange.moveTo(request);
      return passage;
    }
    return null;
  }

  @Nullable Response beforeAuthentication(Marks own) {
    if (marks == null) {
      marks = own.isEmpty() ? installation.marksOfLocators(exchange.request(), true) : own;
    }
    return toResponse(admit(Stage.BEFORE_AUTH, marks));
  }

  @Nullable Response afterAuthentication() {
    // A method that the runtime never offered to the binder has had no first stage.
    return toResponse(marks == null ? admitWhole(Stage.ALL, true) : admit(Stage.AFTER_AUTH, marks));
  }

  /** Charges a request that was answered before it met a stage, such as a 404 or a 405. */
  @Nullable Response unmatched(int answer) {
    return marks != null
        ? null
        : toResponse(admitWhole(answer == 401 ? Stage.BEFORE_AUTH : Stage.ALL, false));
  }

  private @Nullable Refusal admitWhole(Stage stage, boolean matched) {
    // Set first, so that a wrong annotation fails the request once, and not its error response too.
    marks = Marks.NONE;
    marks = new Marks(installation.marksOfLocators(exchange.request(), matched).rules(), false);
    return admit(stage, marks);
  }

  private @Nullable Refusal admit(Stage stage, Marks inForce) {
    return inForce.lifted() ? null : gate.admit(visit, exchange, stage, inForce.rules());
  }

  RequestLimits limits() {
    return visit.limits(exchange);
  }

  Response refusal(Decision decision) {
    return requireNonNull(toResponse(visit.refuse(decision, exchange)));
  }

  private @Nullable Response toResponse(@Nullable Refusal refusal) {
    if (refusal == null) {
      return null;
    }
    Response.ResponseBuilder response = Response.status(refusal.status());
    String body = refusal.body();
    if (body == null) {
      installation.vendor().sendErrorPage(refusal.status());
      return response.build();
    }
    return response.type(refusal.contentType()).entity(body.getBytes(UTF_8)).build();
  }

  /** Completes the response's headers and, if a charge waits for its end, watches it go. */
  void depart(ContainerResponseContext response) {
    if (headers != null) {
      headers.applyTo(response.getHeaders());
    }
    if (visit.isUnsettled()) {
      expect(response.getStatus());
      if (response.hasEntity()) {
        response.setEntityStream(Hangups.watch(response.getEntityStream(), visit));
      }
      installation.vendor().endWithResponse(this);
    }
  }

  InputStream watch(InputStream body) {
    return visit.isUnsettled() ? Hangups.watch(body, visit) : body;
  }

  /** Notes the status that the client will get, unless it already has another. */
  void expect(int next) {
    if (visit.isUnsettled()) {
      status = connection.sentStatus().orElse(next);
    }
  }

  /** Takes in a status that the application sent around the runtime. */
  void expectNoChange() {
    expect(status);
  }

  /** Notes an exception, which is a 500 unless a mapper answers it. */
  void fail(Throwable failure) {
    if (visit.isUnsettled() && ClientFaults.isOne(failure, connection.sentStatus().isPresent())) {
      visit.abandon();
    }
    expect(500);
  }

  /** Settles the refunds. A request that failed before every filter is charged first. */
  void end() {
    if (marks == null) {
      admitWhole(Stage.ALL, false);
    }
    if (headers != null && visit.isUnsettled()) {
      visit.settle(status);
    }
  }
}
