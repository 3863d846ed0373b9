package dev.sluice.internal.config;

import dev.sluice.HeaderStyle;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.spi.Charge;
import dev.sluice.spi.ServerRequest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the values of rule settings. Each method throws with what to write instead. */
final class RuleSyntax {
  private static final int MAX_KEY_PARTS = 8;
  private static final String[] METHODS =
      "GET HEAD POST PUT PATCH DELETE OPTIONS TRACE CONNECT QUERY PROPFIND PROPPATCH MKCOL COPY MOVE LOCK UNLOCK REPORT SEARCH PURGE"
          .split(" ", -1);

  private RuleSyntax() {}

  static List<PathPattern> patterns(String text, Section section) {
    return Words.listOrNone(text).stream().map(item -> pattern(item, section)).toList();
  }

  /// A container takes a login at any path with that ending, so a pattern for one is for them all.
  private static PathPattern pattern(String text, Section section) {
    if (!text.contains("j_security_check")) {
      return PathPattern.parse(text);
    } else if (section.deployment.seesContainerLogins()) {
      return PathPattern.parse(ServerRequest.FORM_LOGIN);
    }
    throw new IllegalArgumentException(
        "the container answers j_security_check before any filter; on Tomcat, limit it with sluice-tomcat-valve");
  }

  static List<PathPattern> paths(String text, Section section) {
    if (Words.list(text).isEmpty()) {
      throw new IllegalArgumentException(
          "write patterns such as /api/*, or none for a rule that only annotations and code use");
    }
    return text.equalsIgnoreCase("all") ? List.of(PathPattern.ALL) : patterns(text, section);
  }

  static Set<String> methods(String text) {
    if (text.equals("*") || text.equalsIgnoreCase("all")) {
      return Set.of();
    }
    List<String> items = Words.list(text.replace(' ', ','));
    if (items.isEmpty()) {
      throw new IllegalArgumentException(
          "write methods such as GET, POST, or leave the setting out for all");
    }
    return items.stream()
        .map(item -> Words.keyword(item, METHODS))
        .flatMap(method -> method.equals("GET") ? Stream.of(method, "HEAD") : Stream.of(method))
        .collect(Collectors.toSet());
  }

  /** 0 stands for no limit. */
  static int keysPerAddress(String text) {
    if (text.equalsIgnoreCase("unlimited")) {
      return 0;
    }
    if (!text.matches("[1-9][0-9]{0,4}")) {
      throw new IllegalArgumentException("write a whole number from 1 to 99999, or unlimited");
    }
    return Integer.parseInt(text);
  }

  static long lockout(String text) {
    return text.isEmpty() || text.equalsIgnoreCase("none") ? 0 : Durations.parseNanos(text);
  }

  static Set<HeaderStyle> headers(String text) {
    if (Words.list(text).isEmpty() || text.matches("(?i)true|false|on|off|yes|no")) {
      throw new IllegalArgumentException("write any of x-ratelimit and ietf-10, or none");
    }
    return Words.listOrNone(text).stream()
        .map(item -> Words.constant(item, List.of(HeaderStyle.values())))
        .collect(Collectors.toSet());
  }

  static BitSet statuses(String text) {
    BitSet statuses = new BitSet();
    for (String item : Words.listOrNone(text.replace(' ', ','))) {
      if (item.matches("(?i)[1-5]xx")) {
        int first = (item.charAt(0) - '0') * 100;
        statuses.set(first, first + 100);
      } else if (item.matches("[1-5]\\d\\d")) {
        statuses.set(Integer.parseInt(item));
      } else {
        throw new IllegalArgumentException(
            "\"" + item + "\" is no status; write statuses as in 5xx or 2xx, 304");
      }
    }
    return statuses;
  }

  static Keys keys(String text, Section section) {

    boolean combined = text.contains("+");
    if (text.contains(",") || (combined && text.contains("|"))) {
      throw new IllegalArgumentException(
          "write a + b to combine keys, or a | b for the first that is present, but not both");
    }
    String[] parts = text.split("[+|]", -1);
    if (parts.length > MAX_KEY_PARTS) {
      throw new IllegalArgumentException("a key has at most " + MAX_KEY_PARTS + " parts");
    }
    List<Extractor> sources =
        Arrays.stream(parts).map(part -> SourceSyntax.ofRequest(part, section)).toList();
    if (sources.size() > 1 && sources.contains(Extractor.GLOBAL) && combined) {
      throw new IllegalArgumentException("global adds nothing to a combined key; leave it out");
    }
    List<Extractor> notLast = sources.subList(0, sources.size() - 1);
    if (!combined && (notLast.contains(Extractor.ADDRESS) || notLast.contains(Extractor.GLOBAL))) {
      throw new IllegalArgumentException(
          "ip and global are always present, so what follows is never used; put them last");
    }
    return new Keys(sources, combined);
  }

  static Costs costs(String text, Section section) {
    if (!text.isEmpty() && Character.isLetter(text.charAt(0)) && text.contains(":")) {
      return new Costs(1, 1, SourceSyntax.ofRequest(text, section));
    }
    Map<PathPattern, Long> byPath = new LinkedHashMap<>();
    List<Long> usual = new ArrayList<>();
    for (String item : Words.list(text)) {
      int colon = item.lastIndexOf(':');
      String number = item.substring(colon + 1).strip();
      if (!number.matches("\\d++") || (colon < 0 && !usual.isEmpty())) {
        throw badCost();
      }
      long cost = Charge.checkCost(number.length() > 18 ? Long.MAX_VALUE : Long.parseLong(number));
      if (colon < 0) {
        usual.add(cost);
      } else if (byPath.put(PathPattern.parse(item.substring(0, colon).strip()), cost) != null) {
        throw new IllegalArgumentException("\"" + item + "\" gives a path a second cost; keep one");
      }
    }
    if (usual.isEmpty() && byPath.isEmpty()) {
      throw badCost();
    }
    long plain = usual.isEmpty() ? 1 : usual.getFirst();
    return new Costs(
        plain,
        byPath.values().stream().reduce(plain, Math::max),
        byPath.isEmpty() ? null : Extractor.byPath(byPath));
  }

  private static IllegalArgumentException badCost() {
    return new IllegalArgumentException(
        "write one whole number, numbers by path as in 1, /export:20, or attribute:name");
  }

  static Extractor plan(String text, Section section) {
    if (!SourceSyntax.kindOf(text).equals("role")) {
      return SourceSyntax.ofRequest(text, section);
    }
    List<String> roles =
        text.contains(":") ? Words.list(SourceSyntax.afterColon(text)) : section.plans();
    for (String plan : section.plans()) {
      if (roles.stream().noneMatch(plan::equalsIgnoreCase)) {
        throw new IllegalArgumentException(
            "limit." + plan + " can never apply; add " + plan + " to these roles");
      }
    }
    return Extractor.role(roles);
  }

  static Extractor ownLimits(String text, Section section) {
    return sourceAmong(text, section, "attribute", "class");
  }

  static Extractor finalCost(String text, Section section) {
    return sourceAmong(text, section, "attribute", "response-header");
  }

  private static Extractor sourceAmong(String text, Section section, String one, String other) {
    if (!List.of(one, other).contains(SourceSyntax.kindOf(text))) {
      throw new IllegalArgumentException(
          "only the application may give this; write " + one + ":name or " + other + ":name");
    }
    return SourceSyntax.any(text, section);
  }
}
