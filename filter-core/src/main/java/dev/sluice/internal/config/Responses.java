package dev.sluice.internal.config;

import dev.sluice.RefusalWriter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings that shape headers and refusals.
 *
 * @param resetAsEpoch whether {@code X-RateLimit-Reset} is a time, not seconds from now
 * @param body a refusal's body, if it is not the standard one
 * @param contentType that body's type, or a type for the standard JSON
 * @param corsOrigins in lower case, or {@code *}
 */
public record Responses(
    boolean resetAsEpoch,
    int status,
    Optional<String> body,
    Optional<String> contentType,
    boolean errorPage,
    Set<String> corsOrigins,
    @Nullable RefusalWriter writer) {
  private static final Pattern ORIGIN =
      Pattern.compile("[a-z][a-z0-9+.-]*+://[a-z0-9._:\\[\\]-]++");
  private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]++/[\\w.+-]++( *+;[ -~]*+)?");

  static Responses read(Section general, @Nullable RefusalWriter writer) {
    boolean errorPage = general.read("refusal.error-page", Words::flag, false);
    for (String unused :
        errorPage ? List.of("refusal.body", "refusal.content-type") : List.<String>of()) {
      if (general.find(unused) != null) {
        general.fault(
            unused, "the error page writes the body; leave out this or refusal.error-page");
      }
    }
    return new Responses(
        general
            .read("reset-format", text -> Words.keyword(text, "epoch", "seconds"), "epoch")
            .equals("epoch"),
        general.read("refusal.status", text -> Words.number(text, 400, 599), 429),
        general.read("refusal.body", text -> Optional.of(body(text)), Optional.empty()),
        general.read(
            "refusal.content-type", text -> Optional.of(mediaType(text)), Optional.empty()),
        errorPage,
        general.read("cors-origins", Responses::origins, Set.of()),
        writer);
  }

  private static String body(String text) {
    return text.replaceAll("(?i)\\{retry[-_]?after}", "{retry-after}")
        .replaceAll("(?i)\\{rule}", "{rule}");
  }

  private static String mediaType(String text) {
    String lower = text.toLowerCase(Locale.ROOT);
    if (!MEDIA_TYPE.matcher(text).matches()
        || (lower.contains("charset") && !lower.contains("utf-8"))) {
      throw new IllegalArgumentException(
          "write a media type such as application/json; the body is sent as UTF-8");
    }
    return text;
  }

  private static Set<String> origins(String text) {
    Set<String> origins = new HashSet<>();
    for (String item : Words.listOrNone(text)) {
      // A browser sends no trailing slash and no default port.
      String origin =
          item.toLowerCase(Locale.ROOT)
              .replaceFirst("/$", "")
              .replaceFirst("^(https://.*):443$|^(http://.*):80$", "$1$2");
      if (!origin.equals("*") && !ORIGIN.matcher(origin).matches()) {
        throw new IllegalArgumentException(
            "\"" + item + "\" is no origin; write it as https://app.example.com, or write *");
      }
      origins.add(origin);
    }
    return origins;
  }
}
