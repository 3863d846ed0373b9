package dev.sluice.internal.rule;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A pattern in which `*` matches any text, and every other character itself.
///
/// Clients choose the text, so matching takes time linear in its length, whatever the pattern. Two
/// globs are equal if they are written alike and treat case alike.
public final class Glob {
  private final String pattern;
  private final boolean ignoreCase;

  // What stands before the first star, between stars, and after the last. With no star, only head.
  private final char[] head;
  private final List<Infix> infixes;
  private final char @Nullable [] tail;

  /// Text to search for, by Knuth, Morris and Pratt's method: `indexOf` can take quadratic time.
  private static final class Infix {
    final char[] chars;

    // For each length matched so far, how much of it still counts after a mismatch.
    final int[] kept;

    Infix(char[] chars) {
      this.chars = chars;
      this.kept = new int[chars.length + 1];
      for (int length = 2; length <= chars.length; length++) {
        kept[length] = extend(kept[length - 1], chars[length - 1]);
      }
    }

    int extend(int matched, char next) {
      while (matched > 0 && chars[matched] != next) {
        matched = kept[matched];
      }
      return chars[matched] == next ? matched + 1 : 0;
    }
  }

  private Glob(String pattern, boolean ignoreCase) {
    this.pattern = pattern;
    this.ignoreCase = ignoreCase;
    List<char[]> parts = Arrays.stream(pattern.split("\\*+", -1)).map(this::fold).toList();
    this.head = parts.getFirst();
    this.infixes =
        parts.stream().skip(1).limit(Math.max(0, parts.size() - 2)).map(Infix::new).toList();
    this.tail = parts.size() == 1 ? null : parts.getLast();
  }

  /// A glob to which case matters.
  public static Glob of(String pattern) {
    return new Glob(pattern, false);
  }

  /// A glob that compares letters as [String#equalsIgnoreCase] does.
  public static Glob ignoringCase(String pattern) {
    return new Glob(pattern, true);
  }

  /// Whether the whole text matches.
  public boolean matches(String text) {
    if (tail == null) {
      return text.length() == head.length && standsAt(head, text, 0);
    }
    int at = head.length;
    int end = text.length() - tail.length;
    if (at > end || !standsAt(head, text, 0) || !standsAt(tail, text, end)) {
      return false;
    }
    // The earliest place for each infix leaves most room for the rest, so none is tried twice.
    for (Infix infix : infixes) {
      for (int matched = 0; matched < infix.chars.length; at++) {
        at = matched == 0 ? find(infix.chars[0], text, at, end) : at;
        if (at == end) {
          return false;
        }
        matched = infix.extend(matched, fold(text.charAt(at)));
      }
    }
    return true;
  }

  /// Whether it starts and ends with a star, and so matches a text if it matches any part of it.
  boolean isOpenAtBothEnds() {
    return head.length == 0 && tail != null && tail.length == 0;
  }

  /// Where a character next stands, or `end`.
  private int find(char wanted, String text, int from, int end) {
    int at = ignoreCase ? from : text.indexOf(wanted, from, end);
    while (ignoreCase && at < end && fold(text.charAt(at)) != wanted) {
      at++;
    }
    return at < 0 ? end : at;
  }

  private boolean standsAt(char[] part, String text, int at) {
    for (int i = 0; i < part.length; i++) {
      if (part[i] != fold(text.charAt(at + i))) {
        return false;
      }
    }
    return true;
  }

  private char[] fold(String part) {
    char[] chars = new char[part.length()];
    for (int i = 0; i < chars.length; i++) {
      chars[i] = fold(part.charAt(i));
    }
    return chars;
  }

  private char fold(char c) {
    if (!ignoreCase) {
      return c;
    }
    return c < 0x80 ? Character.toLowerCase(c) : Character.toLowerCase(Character.toUpperCase(c));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Glob glob
        && ignoreCase == glob.ignoreCase
        && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  /// The pattern as it was written.
  @Override
  public String toString() {
    return pattern;
  }
}
