package dev.sluice.examples.harness;

import java.util.Map;

/**
 * A server and an adapter that can run the test application on {@link Probe#CLOCK}.
 *
 * <p>The application answers any path and method with "ok" and the status in the query's {@code
 * status}, or 200, and counts it in {@link Probe#HANDLED}. Its type is the query's {@code type}, or
 * text/plain. With {@code do=throw} it throws instead, and with {@code do=hold} it first calls
 * {@link Probe#hold}. With {@code do=login}, {@code charge} or {@code keep} it calls that method of
 * {@code Charges}. Each request, refused or not, is counted in {@link Probe#FINISHED} once Sluice
 * is done with it. The login recipe is at /recipe/login, /recipe/api/login and /recipe/unlock.
 *
 * <p>Its authentication, between Sluice's two stages, takes the user from {@code X-User}, one role
 * from {@code X-Role}, and the attributes "plan" and "cost" from {@code X-Plan} and {@code X-Cost}.
 * It answers the user "intruder" with 401.
 */
public interface Platform {
  /** Starts the application with Sluice's settings, or throws why it could not. */
  Running deploy(Map<String, String> settings) throws Exception;
}
