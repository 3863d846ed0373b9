package dev.sluice.redis;

import java.util.concurrent.CompletableFuture;

/// What came of a call, as far as its caller waited for it.
sealed interface Outcome permits Reply, Outcome.NotRun, Outcome.Unanswered {
  /// The call never left this node, or Redis refused it.
  record NotRun(Failure failure) implements Outcome {}

  /// The call was sent, and may have run. `late` completes if Redis ever tells.
  record Unanswered(Failure failure, CompletableFuture<Outcome> late) implements Outcome {}
}
