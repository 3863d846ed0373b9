package dev.sluice.internal.runtime;

import dev.sluice.Refusal;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.http.Exchange;
import dev.sluice.internal.http.Reply;
import dev.sluice.internal.http.Visit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A request and its response headers, with no container. */
final class Call extends Exchange implements Reply {
  final Map<String, Object> attributes = new HashMap<>();
  final Map<String, String> sent = new HashMap<>();
  final Map<String, String> received = new HashMap<>();
  String peer = "203.0.113.7";
  String user;
  Refusal refusal;

  private final String path;

  Call(String path) {
    this.path = path;
  }

  Call with(String header, String value) {
    sent.put(header, value);
    return this;
  }

  Call through(Engine engine) {
    return through(engine, Stage.ALL);
  }

  Call through(Engine engine, Stage stage) {
    Visit visit = Visit.of(this) != null ? Visit.of(this) : Visit.start(this, this, engine.gate());
    refusal = visit.pin(engine.gate()).admit(visit, this, stage, List.of());
    return this;
  }

  int status() {
    return refusal == null ? 200 : refusal.status();
  }

  String remaining() {
    return received.get("X-RateLimit-Remaining");
  }

  @Override
  public String method() {
    return "GET";
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  protected String peer() {
    return peer;
  }

  @Override
  protected String rawQuery() {
    return null;
  }

  @Override
  public List<String> headerLines(String name) {
    return Stream.ofNullable(sent.get(name)).toList();
  }

  @Override
  public String user() {
    return user;
  }

  @Override
  public boolean hasRole(String role) {
    return false;
  }

  @Override
  public Object attribute(String name) {
    return attributes.get(name);
  }

  @Override
  protected void setAttribute(String name, Object value) {
    attributes.put(name, value);
  }

  @Override
  public <T> T unwrap(Class<T> type) {
    return null;
  }

  @Override
  public void setHeader(String name, String value) {
    received.put(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    received.merge(name, value, (a, b) -> a + ", " + b);
  }

  @Override
  public boolean hasHeader(String name) {
    return received.containsKey(name);
  }
}
