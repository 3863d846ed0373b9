package dev.sluice.internal.config;

import dev.sluice.Request;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.spi.Deployment;
import java.util.List;
import java.util.function.Function;

/// Reads a source, such as `ip` or `header:X-Api-Key`, for keys, plans, costs and conditions alike.
final class SourceSyntax {
  private static final String[] KINDS = {
    "ip",
    "user",
    "global",
    "host",
    "method",
    "path",
    "role",
    "basic-user",
    "header",
    "cookie",
    "query",
    "form",
    "attribute",
    "response-header",
    "class"
  };

  private SourceSyntax() {}

  /// A source that can be read before the application runs.
  static Extractor ofRequest(String text, Section section) {
    Extractor source = any(text, section);
    if (source.origin() == Extractor.Origin.RESPONSE) {
      throw new IllegalArgumentException(
          "there is no response yet; only final-cost and refund-unless can read one");
    }
    return source;
  }

  static Extractor any(String text, Section section) {
    String kind = kindOf(text);
    String rest = afterColon(text);
    return switch (kind) {
      case "ip" -> bare(kind, rest, Extractor.ADDRESS);
      case "user" -> bare(kind, rest, Extractor.USER);
      case "global" -> bare(kind, rest, Extractor.GLOBAL);
      case "host" -> bare(kind, rest, Extractor.HOST);
      case "method" -> bare(kind, rest, Extractor.METHOD);
      case "basic-user" -> bare(kind, rest, Extractor.BASIC_USER);
      case "path" ->
          text.contains(":")
              ? Extractor.pathVariable(name(kind, rest), section.get(Settings.PATH))
              : Extractor.PATH;
      case "role" -> Extractor.role(roles(rest));
      case "header" -> Extractor.header(Words.token(name(kind, rest)));
      case "cookie" -> Extractor.cookie(Words.token(name(kind, rest)));
      case "query" -> Extractor.query(name(kind, rest));
      case "form" -> Extractor.form(name(kind, rest));
      case "attribute" -> Extractor.attribute(name(kind, rest));
      case "response-header" -> Extractor.responseHeader(Words.token(name(kind, rest)));
      default -> Extractor.function(instance(name(kind, rest), section.deployment), rest);
    };
  }

  static String kindOf(String text) {
    return Words.keyword(text.split(":", 2)[0], KINDS);
  }

  static String afterColon(String text) {
    String[] halves = text.split(":", 2);
    return halves.length == 1 ? "" : halves[1].strip();
  }

  private static List<String> roles(String text) {
    if (Words.list(text).isEmpty()) {
      throw new IllegalArgumentException(
          "name the role, as in role:pro or, in a condition, role is pro");
    }
    return Words.list(text);
  }

  private static String name(String kind, String rest) {
    if (!rest.matches("[^\\s,]++")) {
      throw new IllegalArgumentException(
          "write one name after " + kind + ", as in " + kind + ":name");
    }
    if (rest.contains("=")) {
      throw new IllegalArgumentException(
          "a name has no =; in a condition, write "
              + kind
              + ":"
              + rest.replaceFirst("=++", " is "));
    }
    return rest;
  }

  private static Extractor bare(String kind, String rest, Extractor source) {
    if (!rest.isEmpty()) {
      throw new IllegalArgumentException("write " + kind + " with nothing after it");
    }
    return source;
  }

  @SuppressWarnings("unchecked") // A function of another type fails on use, which is logged.
  private static Function<Request, ?> instance(String className, Deployment deployment) {
    if (!deployment.hasClasses()) {
      return _ -> null;
    }
    try {
      return Class.forName(className, false, deployment.classLoader())
          .asSubclass(Function.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
      throw new IllegalArgumentException(
          "name a public class that implements Function<dev.sluice.Request, String> and has a public constructor with no arguments ("
              + e
              + ")",
          e);
    }
  }
}
