package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.internal.net.Address;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.Paths;
import dev.sluice.spi.Charge;
import dev.sluice.spi.Form;
import dev.sluice.spi.ServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Tells an operator what a request would meet, and charges nothing.
final class Explanation {
  private Explanation() {}

  /// Header lines are `Name: value`, separated by line ends or by " | ".
  static String of(
      Rulebook rulebook, String method, String target, String address, String headers) {
    if (Address.parse(address) == null) {
      throw new IllegalArgumentException("give the peer's IP address, such as 203.0.113.7");
    }
    String[] halves = target.strip().split("\\?", 2);
    ClientRequest request =
        rulebook.view(
            new Imagined(
                method.strip().toUpperCase(Locale.ROOT),
                Paths.withoutDots(Paths.fromRaw(halves[0])),
                halves.length == 2 ? halves[1] : null,
                address,
                headersIn(headers)));
    List<String> lines = new ArrayList<>(List.of("client " + request.clientAddress()));
    for (ActiveRule rule : rulebook.reachedBy(request, List.of())) {
      String skipped = reasonToSkip(rule, request);
      lines.add(skipped != null ? rule.name + ": " + skipped : line(rule, request));
    }
    return String.join("\n", lines) + (lines.size() == 1 ? "\nno rule matches" : "");
  }

  /// Why a rule that a request has reached leaves it alone; or null if it does not.
  static @Nullable String reasonToSkip(ActiveRule rule, ClientRequest request) {
    String skipped = rule.reasonToSkip(request);
    if (skipped == null
        && rule.excludesAsFile(request)
        && new FileRequest(rule.rulebook.engine.store.local, request.client().key(), request.path())
            .isTrusted()) {
      return "the path is excluded, if it is answered with such a file";
    }
    return skipped;
  }

  static String terms(RuleCharge found) {
    Charge charge = found.charge;
    return "key %s %s; cost %s"
            .formatted(charge.key().kind().text(), charge.client(), charge.cost())
        + (found.rule.rule.dryRun() ? "; dry run" : "");
  }

  private static String line(ActiveRule rule, ClientRequest request) {
    RuleCharge found = rule.chargeFor(request);
    if (found == null) {
      return rule.name + ": the plan is unlimited";
    }
    return found.look()
        + "; "
        + terms(found)
        + (rule.needsApplication ? "; as for a request with no user or attributes" : "");
  }

  private static Map<String, List<String>> headersIn(String text) {
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String line : text.split("\\R| \\| ", -1)) {
      String[] halves = line.split(":", 2);
      if (halves.length == 2) {
        headers.computeIfAbsent(halves[0].strip(), _ -> new ArrayList<>()).add(halves[1].strip());
      } else if (!line.isBlank()) {
        throw new IllegalArgumentException("write headers as Name: value | Other: value");
      }
    }
    return headers;
  }

  private record Imagined(
      String method,
      String path,
      @Nullable String rawQuery,
      String peer,
      Map<String, List<String>> headers)
      implements ServerRequest {
    @Override
    public List<String> headerLines(String name) {
      return headers.getOrDefault(name, List.of());
    }

    @Override
    public @Nullable String formField(String name) {
      return Form.ofQuery(requireNonNullElse(rawQuery, "")).field(name);
    }

    @Override
    public @Nullable Object attribute(String name) {
      return null;
    }

    @Override
    public void setAttribute(String name, Object value) {
      throw new UnsupportedOperationException("an imagined request is never admitted");
    }

    @Override
    public Object original() {
      return this;
    }
  }
}
