package dev.sluice.redis;

import java.util.concurrent.CompletableFuture;

/// What came of a call, as far as its caller waited for it.
sealed interface Outcome permits Answers, Outcome.NotRun, Outcome.Unanswered {
  /// The call never left this node, or Redis refused it.
  record NotRun(Failure failure) implements Outcome {}

  /// The call was sent, and may have run. `notRun` completes if Redis turns out to refuse it.
  record Unanswered(Failure failure, CompletableFuture<?> notRun) implements Outcome {}
}
