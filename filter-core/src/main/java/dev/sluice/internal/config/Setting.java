package dev.sluice.internal.config;

import dev.sluice.Request;
import dev.sluice.internal.store.Text;
import dev.sluice.spi.StoreSettings;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One setting as it was written.
 *
 * @param source where, for messages
 * @param function the value, where code gave a function in place of text
 */
record Setting(String source, String name, String value, @Nullable Function<Request, ?> function) {
  private static final Pattern SECRET = Pattern.compile("(?i)pass|secret|auth|token|pwd");
  private static final int SHOWN_LENGTH = 120;

  Setting(String source, String name, String value) {
    this(source, name, value, null);
  }

  Setting withValue(String other) {
    return new Setting(source, name, other, function);
  }

  /** The setting as a log may show it. */
  String shown() {
    return shownAs(name);
  }

  String shownAs(String name) {
    String last = name.substring(name.lastIndexOf('.') + 1).strip();
    boolean secret = SECRET.matcher(last).find();
    String plain =
        last.equalsIgnoreCase("unless") ? ConditionSyntax.withoutPasswords(value) : value;
    // A URL with no name before it is split at its colon, leaving the password in the value.
    String text = secret ? "***" : StoreSettings.redact(plain.strip().replaceAll("\\s++", " "));
    return Text.printable(name, SHOWN_LENGTH) + " = " + Text.printable(text, SHOWN_LENGTH);
  }
}
