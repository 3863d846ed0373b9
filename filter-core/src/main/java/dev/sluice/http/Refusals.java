package dev.sluice.http;

import static java.util.Objects.requireNonNull;

import dev.sluice.Refusal;
import dev.sluice.RefusalWriter;
import dev.sluice.Request;
import dev.sluice.algorithm.Durations;
import dev.sluice.config.Responses;
import java.util.Map;

/** Words a refusal. It repeats nothing that the client sent. */
final class Refusals {
  private static final String HTML = "text/html;charset=utf-8";

  private Refusals() {}

  static Refusal of(RuleCharge charge, Request request) {
    Refusal standard = standard(charge, request);
    RefusalWriter writer = charge.gate.responses().writer();
    try {
      return writer == null ? standard : requireNonNull(writer.write(request, charge, standard));
    } catch (RuntimeException e) {
      charge
          .gate
          .monitor()
          .log()
          .recurring("the refusal writer failed, so the standard refusal is sent", e);
      return standard;
    }
  }

  private static Refusal standard(RuleCharge charge, Request request) {
    Responses settings = charge.gate.responses();
    int status = charge.unavailable() ? 503 : settings.status();
    long seconds =
        charge.canEverPass()
            ? Math.max(1, Durations.ceilSeconds(charge.retryAfter().toNanos()))
            : 0;
    Map<String, String> headers =
        seconds > 0
            ? Map.of("Cache-Control", "no-store", "Retry-After", Long.toString(seconds))
            : Map.of("Cache-Control", "no-store");
    if (settings.errorPage()) {
      return new Refusal(status, headers, HTML, null);
    }
    if (settings.body().isPresent()) {
      String template = settings.body().get();
      String body =
          template
              .replace("{retry-after}", Long.toString(seconds))
              .replace("{rule}", charge.rule());
      return new Refusal(
          status,
          headers,
          withCharset(settings.contentType().orElseGet(() -> typeOf(template))),
          body);
    }
    String title = charge.unavailable() ? "Service Unavailable" : "Too Many Requests";
    String detail =
        seconds > 0
            ? "Try again in " + seconds + " s."
            : "This request costs more than the limit allows.";
    String accept = request.header("Accept");
    if (settings.contentType().isEmpty() && accept != null && accept.contains("text/html")) {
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
