package dev.sluice.internal.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.Refusal;
import dev.sluice.spi.Admission;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Form;
import dev.sluice.spi.Outcome;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Stage;
import dev.sluice.spi.Verdict;
import java.io.ByteArrayInputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A request and its response headers, with no container. */
final class Call implements ServerRequest {
  final Map<String, Object> attributes = new HashMap<>();
  final Map<String, String> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  final Map<String, String> received = new HashMap<>();
  String method = "GET";
  String peer = "203.0.113.7";
  String query;
  String otherPath;
  String user;
  String form;
  Set<String> roles = Set.of();
  Refusal refusal;
  Admission admission;
  private final String path;

  private final ServerResponse response =
      new ServerResponse() {
        @Override
        public void setHeader(String name, String value) {
          received.put(name, value);
        }

        @Override
        public void addHeader(String name, String value) {
          received.merge(name, value, (a, b) -> a + ", " + b);
        }

        @Override
        public String header(String name) {
          return received.get(name);
        }
      };

  Call(String path) {
    this.path = path;
  }

  Call with(String header, String value) {
    sent.put(header, value);
    return this;
  }

  Call having(String attribute, Object value) {
    attributes.put(attribute, value);
    return this;
  }

  Call posting(String body) {
    method = "POST";
    form = body;
    return this;
  }

  Call answering(String header, String value) {
    received.put(header, value);
    return this;
  }

  Call from(String address) {
    peer = address;
    return this;
  }

  Call through(Engine engine) {
    return through(engine, Stage.AFTER_AUTH);
  }

  /** Passes one stage, and stays in flight. */
  Call through(Engine engine, Stage stage) {
    admission = engine.admit(this, response);
    refusal =
        switch (admission.check(stage)) {
          case Verdict.Proceed _ -> null;
          case Verdict.Wait wait -> wait.await() ? null : wait.refusal();
          case Verdict.Refuse refuse -> refuse.refusal();
        };
    return this;
  }

  /** Ends the latest pass with the application's status, unless it was refused. */
  Call end(int status) {
    admission.finish(new Outcome(refusal == null ? status : refusal.status()));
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
    return method;
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public List<String> otherPaths() {
    return otherPath == null ? List.of() : List.of(otherPath);
  }

  @Override
  public String peer() {
    return peer;
  }

  @Override
  public String rawQuery() {
    return query;
  }

  @Override
  public List<String> headerLines(String name) {
    return Stream.ofNullable(sent.get(name))
        .flatMap(lines -> Stream.of(lines.split("\n", -1)))
        .toList();
  }

  @Override
  public String formField(String name) {
    return form == null
        ? null
        : Form.read(new ByteArrayInputStream(form.getBytes(ISO_8859_1)), sent.get("Charset"))
            .field(name);
  }

  @Override
  public boolean hasRole(String role) {
    return roles.contains(role);
  }

  @Override
  public String user() {
    return user;
  }

  @Override
  public Object attribute(String name) {
    return attributes.get(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.put(name, value);
  }

  @Override
  public Object original() {
    return this;
  }
}
