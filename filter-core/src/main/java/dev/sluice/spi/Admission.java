package dev.sluice.spi;

import dev.sluice.Decision;
import dev.sluice.Refusal;
import dev.sluice.RequestLimits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One request's dealings with Sluice, from [Engine#admit] to [#finish].
///
/// ```java
/// Admission admission = engine.admit(request, response);
/// switch (admission.check(stage)) {
///   case Proceed _ -> next();
///   case Wait wait -> { if (wait.await()) next(); else send(wait.refusal()); }
///   case Refuse refuse -> send(refuse.refusal());
/// }
/// admission.finish(outcome);
/// ```
///
/// Several adapters may admit one request. They get the same admission, which charges each rule
/// once, writes all headers to the first one's response, and ends when the last has finished.
public interface Admission {
  /// The request attribute that holds the admission.
  String ATTRIBUTE = "dev.sluice.admission";

  /// The admission that a request carries, if any adapter has admitted it.
  static @Nullable Admission of(ServerRequest request) {
    return request.attribute(ATTRIBUTE) instanceof Admission admission ? admission : null;
  }

  /// Charges the stage's rules, all or none, and writes the limit headers. The rules and the view
  /// of the request are those of the latest [Engine#admit]. It never sleeps, but may call Redis.
  /// Once a request has been refused, later checks let its error page pass.
  default Verdict check(Stage stage) {
    return check(stage, List.of());
  }

  /// The same, with the rules that annotations put on the request's handler, each once.
  Verdict check(Stage stage, List<DeclaredRule> declared);

  /// Says that the response has really ended. Refunds, lockouts and all else that depends on the
  /// outcome happen here. The request and the response must still be readable during this call, and
  /// are not touched after it.
  void finish(Outcome outcome);

  /// Whether anything so far depends on the outcome, so that it is worth an effort to learn it.
  boolean awaitsOutcome();

  /// The application's rules within this request, as the calling code sees the request.
  RequestLimits limits(ServerRequest request);

  /// Writes the headers for a charge that the application made, and returns the refusal to send.
  ///
  /// @throws IllegalArgumentException unless a rule of this application refused the decision
  Refusal refuse(ServerRequest request, Decision decision);
}
