package dev.sluice.internal.http;

import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.net.Address;
import dev.sluice.internal.rule.Paths;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells an operator what a request would meet, and charges nothing. */
public final class Explanation {
  private Explanation() {}

  /** Header lines are {@code Name: value}, separated by line ends or by " | ". */
  public static String of(Gate gate, String method, String target, String address, String headers) {
    if (Address.parse(address) == null) {
      throw new IllegalArgumentException("give the peer's IP address, such as 203.0.113.7");
    }
    Imagined request =
        new Imagined(method.strip().toUpperCase(Locale.ROOT), target.strip(), address, headers);
    request.seeThrough(gate.configuration().proxies());
    boolean preflight = request.isPreflight();
    List<String> lines = new ArrayList<>(List.of("client " + request.clientAddress()));
    for (Rule rule :
        preflight
            ? List.of(gate.configuration().preflight())
            : gate.reachedBy(request, List.of())) {
      lines.add(line(gate, rule, request, preflight ? gate.site().local() : gate.site().store()));
    }
    return String.join("\n", lines) + (lines.size() == 1 ? "\nno rule matches" : "");
  }

  private static String line(Gate gate, Rule rule, Imagined request, Store store) {
    if (!rule.scope().covers(request)) {
      return rule.name()
          + ": "
          + (rule.scope().exempts(request)
              ? "the client is exempt"
              : "the method or path is excluded");
    }
    // A tally of its own, so that a question does not count as a request.
    RuleCharge charge = gate.chargeOf(rule, request, new Tally());
    if (charge == null) {
      return rule.name() + ": the plan is unlimited";
    }
    store.look(charge.it);
    return charge.it
        + "; key "
        + charge.it.key().kind().text()
        + " "
        + charge.it.client()
        + "; cost "
        + charge.it.cost()
        + (rule.dryRun() ? "; dry run" : "")
        + (rule.needsApplication() ? "; as for a request with no user or attributes" : "");
  }

  private static final class Imagined extends Exchange {
    private final String method;
    private final String[] target;
    private final String address;
    private final Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Imagined(String method, String target, String address, String headerText) {
      this.method = method;
      this.target = target.split("\\?", 2);
      this.address = address;
      for (String line : headerText.split("\\R| \\| ", -1)) {
        String[] halves = line.split(":", 2);
        if (halves.length == 2) {
          headers
              .computeIfAbsent(halves[0].strip(), name -> new ArrayList<>())
              .add(halves[1].strip());
        } else if (!line.isBlank()) {
          throw new IllegalArgumentException("write headers as Name: value | Other: value");
        }
      }
    }

    @Override
    public String method() {
      return method;
    }

    @Override
    public String path() {
      return Paths.fromRaw(target[0]);
    }

    @Override
    protected @Nullable String rawQuery() {
      return target.length == 2 ? target[1] : null;
    }

    @Override
    protected String peer() {
      return address;
    }

    @Override
    public List<String> headerLines(String name) {
      return headers.getOrDefault(name, List.of());
    }

    @Override
    public @Nullable String user() {
      return null;
    }

    @Override
    public boolean hasRole(String role) {
      return false;
    }

    @Override
    public @Nullable Object attribute(String name) {
      return null;
    }

    @Override
    protected void setAttribute(String name, Object value) {
      throw new UnsupportedOperationException("an explanation starts no visit");
    }

    @Override
    public <T> @Nullable T unwrap(Class<T> type) {
      return null;
    }
  }
}
