package dev.sluice.internal.http;

import static java.util.Objects.requireNonNull;

import dev.sluice.Refusal;
import dev.sluice.RefusalWriter;
import dev.sluice.Request;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.config.Responses;
import java.util.Map;

/** Words a refusal. It repeats nothing that the client sent. */
final class Refusals {
  private static final String HTML = "text/html;charset=utf-8";

  private final Responses settings;
  private final Memo<Refusal> forPrograms;
  private final Memo<Refusal> forBrowsers;

  Refusals(Responses settings) {
    this.settings = settings;
    this.forPrograms = new Memo<>(seconds -> standard(settings.status(), seconds, false));
    this.forBrowsers = new Memo<>(seconds -> standard(settings.status(), seconds, true));
  }

  Refusal of(RuleCharge charge, Request request) {
    Refusal standard = standard(charge, request);
    RefusalWriter writer = settings.writer();
    try {
      return writer == null ? standard : requireNonNull(writer.write(request, charge.it, standard));
    } catch (RuntimeException e) {
      charge
          .gate
          .monitor()
          .log()
          .recurring("the refusal writer failed, so the standard refusal is sent", e);
      return standard;
    }
  }

  private Refusal standard(RuleCharge charge, Request request) {
    long seconds =
        charge.it.canEverPass()
            ? Math.max(1, Durations.ceilSeconds(charge.it.retryAfter().toNanos()))
            : 0;
    String accept = request.header("Accept");
    boolean browser = accept != null && accept.contains("text/html");
    Refusal refusal =
        charge.it.unavailable()
            ? standard(503, seconds, browser)
            : (browser ? forBrowsers : forPrograms).of(seconds);
    String body = refusal.body();
    return settings.body().isPresent() && body != null
        ? refusal.withBody(refusal.contentType(), body.replace("{rule}", charge.it.rule()))
        : refusal;
  }

  /** {@code seconds} is 0 if no wait helps. */
  private Refusal standard(int status, long seconds, boolean browser) {
    Map<String, String> headers =
        seconds > 0
            ? Map.of("Cache-Control", "no-store", "Retry-After", Long.toString(seconds))
            : Map.of("Cache-Control", "no-store");
    if (settings.errorPage()) {
      return new Refusal(status, headers, HTML, null);
    }
    if (settings.body().isPresent()) {
      String template = settings.body().get();
      return new Refusal(
          status,
          headers,
          withCharset(settings.contentType().orElseGet(() -> typeOf(template))),
          template.replace("{retry-after}", Long.toString(seconds)));
    }
    String title = status == 503 ? "Service Unavailable" : "Too Many Requests";
    String detail =
        seconds > 0
            ? "Try again in " + seconds + " s."
            : "This request costs more than the limit allows.";
    if (browser && settings.contentType().isEmpty()) {
      String page =
          "<!DOCTYPE html>\n<html lang=\"en\"><title>"
              + title
              + "</title><h1>"
              + title
              + "</h1><p>"
              + detail
              + "</p></html>\n";
      return new Refusal(status, headers, HTML, page);
    }
    String json =
        "{\"title\":\"" + title + "\",\"status\":" + status + ",\"detail\":\"" + detail + "\"}\n";
    return new Refusal(
        status, headers, settings.contentType().orElse("application/problem+json"), json);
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
