package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.Refusal;
import dev.sluice.RefusalWriter;
import dev.sluice.Request;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.UnreadableRequest;
import dev.sluice.spi.Charge;
import java.util.Map;

/// Words refusals in one format. They repeat nothing that the client sent.
final class Refusals {
  private static final String HTML = "text/html;charset=utf-8";

  private static final String PROBLEM = "application/problem+json";

  private final Rule.RefusalFormat format;
  private final Memo<Refusal> forPrograms;
  private final Memo<Refusal> forBrowsers;

  Refusals(Rule.RefusalFormat format) {
    this.format = format;
    this.forPrograms = new Memo<>(seconds -> standard(format.status(), seconds, false));
    this.forBrowsers = new Memo<>(seconds -> standard(format.status(), seconds, true));
  }

  Refusal of(Charge refused, Request request, Rulebook rulebook) {
    Refusal standard = standard(refused, request);
    RefusalWriter writer = rulebook.configuration.code.refusalWriter();
    try {
      return writer == null ? standard : requireNonNull(writer.write(request, refused, standard));
    } catch (RuntimeException e) {
      rulebook
          .engine
          .monitor
          .log()
          .recurring("the refusal writer failed, so the standard refusal is sent", e);
      return standard;
    }
  }

  private Refusal standard(Charge charge, Request request) {
    long seconds =
        charge.canEverPass()
            ? Math.max(1, Durations.ceilSeconds(charge.retryAfter().toNanos()))
            : 0;
    String accept = request.header("Accept");
    boolean browser = accept != null && accept.contains("text/html");
    Refusal refusal =
        charge.unavailable()
            ? standard(503, seconds, browser)
            : (browser ? forBrowsers : forPrograms).of(seconds);
    String body = refusal.body();
    return format.body().isPresent() && body != null
        ? refusal.withBody(refusal.contentType(), body.replace("{rule}", charge.rule()))
        : refusal;
  }

  /// `seconds` is 0 if no wait helps.
  private Refusal standard(int status, long seconds, boolean browser) {
    Map<String, String> headers =
        seconds > 0
            ? Map.of("Cache-Control", "no-store", "Retry-After", Long.toString(seconds))
            : Map.of("Cache-Control", "no-store");
    if (format.errorPage()) {
      return new Refusal(status, headers, HTML, null);
    }
    if (format.body().isPresent()) {
      String template = format.body().get();
      String type = withCharset(format.contentType().orElseGet(() -> typeOf(template)));
      return new Refusal(status, headers, type, template.replace("{retry-after}", "" + seconds));
    }
    String detail =
        seconds > 0 ? "Try again in " + seconds + " s." : "The limit does not allow this request.";
    if (browser && format.contentType().isEmpty()) {
      String page =
          "<!DOCTYPE html>\n<html lang=\"en\"><title>%1$s</title><h1>%1$s</h1><p>%2$s</p></html>\n"
              .formatted(titleOf(status), detail);
      return new Refusal(status, headers, HTML, page);
    }
    return problem(status, headers, format.contentType().orElse(PROBLEM), detail);
  }

  /// The answer to a request that no rule could count.
  static Refusal of(UnreadableRequest fault) {
    return problem(fault.status(), Map.of(), PROBLEM, String.valueOf(fault.getMessage()));
  }

  private static Refusal problem(
      int status, Map<String, String> headers, String type, String detail) {
    String json =
        "{\"title\":\"%s\",\"status\":%s,\"detail\":\"%s\"}\n"
            .formatted(titleOf(status), status, detail);
    return new Refusal(status, headers, type, json);
  }

  private static String titleOf(int status) {
    return switch (status) {
      case 400 -> "Bad Request";
      case 401 -> "Unauthorized";
      case 402 -> "Payment Required";
      case 403 -> "Forbidden";
      case 404 -> "Not Found";
      case 413 -> "Content Too Large";
      case 415 -> "Unsupported Media Type";
      case 423 -> "Locked";
      case 429 -> "Too Many Requests";
      case 451 -> "Unavailable For Legal Reasons";
      case 503 -> "Service Unavailable";
      default -> "Request Refused";
    };
  }

  private static String typeOf(String template) {
    return template.startsWith("<")
        ? HTML
        : template.startsWith("{") && template.contains("\"") ? "application/json" : "text/plain";
  }

  private static String withCharset(String type) {
    return type.startsWith("text/") && !type.contains(";") ? type + ";charset=utf-8" : type;
  }
}
