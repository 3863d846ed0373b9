package dev.sluice;

/** Words a refusal in the application's own way. If it throws, the standard refusal is sent. */
@FunctionalInterface
public interface RefusalWriter {
  /** Returns the response to send, usually {@code standard.withBody(...)}. */
  Refusal write(Request request, Decision decision, Refusal standard);
}
