package dev.sluice.internal.rule;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.internal.net.AddressSet;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// A test of a request, for `when`, `unless` and `refund-unless`.
///
/// @param all whether every clause must hold, and not just one
public record Condition(List<Clause> clauses, boolean all) {
  private static final String FAILED = "could not test a condition, so the rule applies";

  /// An answer, which is in doubt where a client has sent several values, or a stray forwarding
  /// header. Callers settle a doubt against the client.
  public enum Truth {
    NO,
    DOUBT,
    YES
  }

  public Truth test(ClientRequest request, String rule) {
    Truth decisive = all ? Truth.NO : Truth.YES;
    boolean doubt = false;
    for (Clause clause : clauses) {
      Truth truth = attempt(clause, request, rule);
      if (truth == decisive) {
        return truth;
      }
      doubt |= truth == Truth.DOUBT;
    }
    return doubt ? Truth.DOUBT : all ? Truth.YES : Truth.NO;
  }

  private static Truth attempt(Clause clause, ClientRequest request, String rule) {
    try {
      return clause.test(request);
    } catch (RuntimeException e) {
      request.couldNotRead(rule, FAILED, e);
      return Truth.DOUBT;
    }
  }

  /// Whether a text is a list, and one of its items passes a test.
  private static boolean anyItem(String text, Predicate<String> test) {
    return text.contains(",") && Stream.of(text.split(",")).map(String::strip).anyMatch(test);
  }

  /// One source, and what it must be.
  public sealed interface Clause {
    Extractor source();

    Truth test(ClientRequest request);
  }

  /// The client's address is in a set.
  public record InRanges(AddressSet addresses) implements Clause {
    @Override
    public Extractor source() {
      return Extractor.ADDRESS;
    }

    @Override
    public Truth test(ClientRequest request) {
      if (!addresses.contains(request.client().address())) {
        return Truth.NO;
      }
      return request.isSurelyIn(addresses) ? Truth.YES : Truth.DOUBT;
    }
  }

  /// A source is present and, if any values are given, is one of them.
  public record Matches(Extractor source, List<Value> values) implements Clause {
    @Override
    public Truth test(ClientRequest request) {
      Truth truth = testEveryValue(request);
      String sent = source.equals(Extractor.PATH) ? request.server().pathWithDots() : null;
      return sent == null || test(sent) == truth ? truth : Truth.DOUBT;
    }

    private Truth testEveryValue(ClientRequest request) {
      Truth truth = null;
      for (String text : source.every(request)) {
        Truth next = test(text);
        // The server, not the client, gives a request a second path.
        if (next == Truth.YES && source.origin() == Extractor.Origin.ROUTE) {
          return next;
        }
        truth = truth == null || truth == next ? next : Truth.DOUBT;
      }
      return truth != null
          ? truth
          : source.readsForm() && request.isMultipart() ? Truth.DOUBT : Truth.NO;
    }

    private Truth test(String text) {
      if (values.isEmpty()) {
        return text.isEmpty() ? Truth.DOUBT : Truth.YES;
      }
      boolean near = false;
      for (Value value : values) {
        if (value.matches(text)) {
          return Truth.YES;
        }
        near = near || (source.origin() == Extractor.Origin.CLIENT && value.resembles(text));
      }
      return near ? Truth.DOUBT : Truth.NO;
    }
  }

  /// One value that a source may have.
  public sealed interface Value {
    boolean matches(String text);

    /// Whether it would match in another case, or is one of several lines that a proxy has joined.
    boolean resembles(String text);
  }

  /// Text in which `*` matches any text.
  public record Wildcard(Glob exact, Glob anyCase) implements Value {
    public Wildcard(String pattern) {
      this(Glob.of(pattern), Glob.ignoringCase(pattern));
    }

    @Override
    public boolean matches(String text) {
      return exact.matches(text);
    }

    @Override
    public boolean resembles(String text) {
      return anyCase.matches(text)
          || (!anyCase.isOpenAtBothEnds() && anyItem(text, anyCase::matches));
    }
  }

  /// Text from a variable. It may be a secret, so the time taken does not tell how much matched.
  public record Secret(String secret) implements Value {
    @Override
    public boolean matches(String text) {
      return MessageDigest.isEqual(text.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    @Override
    public boolean resembles(String text) {
      return anyItem(text, this::matches);
    }

    @Override
    public String toString() {
      return "***";
    }
  }
}
