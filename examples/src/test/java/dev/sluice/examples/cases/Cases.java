package dev.sluice.examples.cases;

import dev.sluice.examples.harness.Probe;
import dev.sluice.examples.harness.Running;
import io.restassured.response.Response;

/// What the cases of every subject need from the test that runs them.
public interface Cases {
  String XFF = "X-Forwarded-For";
  String LIMIT = "X-RateLimit-Limit";
  String REMAINING = "X-RateLimit-Remaining";
  String RESET = "X-RateLimit-Reset";
  String RETRY_AFTER = "Retry-After";
  String PROXY = "trusted-proxies = 127.0.0.1";

  /// Starts the test application with settings written "name = value".
  void deploy(String... lines) throws Exception;

  Running app();

  default Response getAt(double seconds) {
    Probe.at(seconds);
    return app().get("/x");
  }

  /// A client can have its answer before the server has settled the request.
  default void awaitEnded(int requests) {
    Probe.await(requests + " requests have ended", () -> Probe.FINISHED.get() == requests);
  }

  default void awaitHeld(int requests) {
    Probe.await(requests + " requests are held", () -> Probe.HELD.get() == requests);
  }

  /// The status of a request, once the server is done with it. No other may end meanwhile.
  default int settledStatus(String method, String path) throws Exception {
    int ended = Probe.FINISHED.get();
    int status = app().raw(method, path, "Content-Length: 0");
    awaitEnded(ended + 1);
    return status;
  }
}
