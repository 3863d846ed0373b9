package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sluice.cli.replay.Report;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A replay's report as one page, which runs no script and fetches nothing.
final class HtmlReport {
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
      <title>Sluice replay</title>
      <style>%s</style>
      <main>
      <header><p class="quiet">Sluice replay, %s</p><h1>%s</h1></header>
      %s</main>
      </html>
      """;

  /// Markup. Any other value is escaped when it is put into some.
  private record Html(String markup) {}

  private HtmlReport() {}

  static String of(Report report) throws IOException {
    Html headline =
        html(
            "<b>%s</b> of %s (%s) would have been refused",
            report.refused(),
            Text.count(report.requests(), "request"),
            Text.percent(report.refused(), report.requests()));
    Html body =
        html(
            "%s%s%s%s%s",
            section(
                "Traffic",
                html("%s%s", traffic(report.traffic()), table(TextReport.rules(report)))),
            section("Not replayed", list("note", TextReport.notReplayed(report))),
            all(report.rules().stream().map(HtmlReport::rule)),
            section("Notes", list("note", TextReport.notes(report))),
            section(TextReport.skipped(report), list("log", TextReport.skippedLines(report))));
    try (InputStream style = requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
      Html css = new Html(new String(style.readAllBytes(), UTF_8));
      return html(PAGE, css, TextReport.period(report), headline, body).markup;
    }
  }

  /// Whether a file begins as HTML does.
  static boolean isPage(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(9), UTF_8).matches("(?is)<!doctype|<html.*");
    }
  }

  private static Html traffic(Report.Traffic traffic) {
    int steps = traffic.requests().size();
    long most = Collections.max(traffic.requests());
    Stream<Html> bars =
        IntStream.range(0, steps)
            .mapToObj(i ->
                html(
                    "<div title=\"%s: %s, %s refused\" style=\"height:%s\"><i style=\"height:%s\"></i></div>",
                    Text.time(traffic.start().plusSeconds(i * traffic.stepSeconds())),
                    Text.count(traffic.requests().get(i), "request"),
                    traffic.refused().get(i),
                    share(traffic.requests().get(i), most),
                    share(traffic.refused().get(i), traffic.requests().get(i))));
    Stream<Html> times =
        IntStream.of(0, steps / 2, steps)
            .mapToObj(i -> Text.time(traffic.start().plusSeconds(i * traffic.stepSeconds())))
            .map(it ->
                html("<span>%s</span>", traffic.stepSeconds() < 60 ? it : it.substring(0, 16)));
    return html(
        """
        <figure><figcaption><span>Requests in each %s, up to %s</span>
        <span><i class="passed"></i> passed <i class="refused"></i> refused</span></figcaption>
        <div class="traffic" role="img" aria-label="Requests and refusals over time">%s</div>
        <div class="axis">%s</div></figure>
        """,
        Text.duration(traffic.stepSeconds()), most, all(bars), all(times));
  }

  private static Html rule(Report.Rule rule) {
    return section(
        "Rule " + rule.name(),
        html(
            "<p class=\"quiet\">%s</p><p>It refuses <b>%s</b> of %s, and <b>%s</b> of %s.</p>%s%s%s",
            TextReport.terms(rule),
            rule.clientsRefused(),
            Text.count(rule.clients(), "client"),
            rule.refused(),
            Text.count(rule.matched(), "request"),
            list("note", rule.notes().stream()),
            all(rule.sizing().stream().map(HtmlReport::sizing)),
            table(TextReport.mostRefused(rule))));
  }

  private static Html sizing(Report.Sizing sizing) {
    long most = sizing.peaks().stream().mapToLong(Report.Peaks::clients).max().orElse(0);
    List<Report.Peaks> within =
        sizing.peaks().stream().filter(it -> it.to() <= sizing.inForce()).toList();
    List<Report.Peaks> beyond = sizing.peaks().subList(within.size(), sizing.peaks().size());
    return html(
        """
        <div class="sizing"><figure><figcaption>Clients by the %s they needed at their peak (log scale)</figcaption>
        <div class="peaks">%s<div class="limit">limit %s</div>%s</div></figure>
        <figure><figcaption>%s</figcaption><dl>%s</dl></figure></div>
        """,
        sizing.measure(),
        all(within.stream().map(it -> peaks(it, most, "passed"))),
        sizing.limit(),
        all(beyond.stream().map(it -> peaks(it, most, "refused"))),
        TextReport.heading(sizing),
        all(
            sizing.smallest().stream()
                .map(it -> html("<dt>%s of clients</dt><dd>%s</dd>", it.untouched(), it.limit()))));
  }

  private static Html peaks(Report.Peaks peaks, long most, String fate) {
    return html(
        "<span>%s</span><span><i class=\"%s\" style=\"width:%s\"></i> %s</span>",
        Text.of(peaks.from()) + (peaks.from() == peaks.to() ? "" : "–" + Text.of(peaks.to())),
        fate,
        share(Math.log1p((double) peaks.clients()), Math.log1p((double) most) * 1.3),
        peaks.clients());
  }

  private static String share(long part, long whole) {
    return share((double) part, (double) whole);
  }

  private static String share(double part, double whole) {
    return (part == 0 ? 0 : Math.ceil(1000 * part / whole) / 10) + "%";
  }

  private static Html table(Table table) {
    Stream<Html> rows = table.rows().stream().map(row -> row(table, "td", row));
    return table.rows().isEmpty()
        ? html("")
        : html("<table>%s%s</table>", row(table, "th", table.headings()), all(rows));
  }

  private static Html row(Table table, String tag, List<?> cells) {
    Stream<Html> all =
        IntStream.range(0, cells.size())
            .mapToObj(i ->
                html(
                    "<%1$s class=\"%2$s\">%3$s</%1$s>",
                    tag, table.isNumeric(i) ? "number" : "text", cells.get(i)));
    return html("<tr>%s</tr>\n", all(all));
  }

  private static Html list(String style, Stream<String> lines) {
    return all(lines.map(line -> html("<p class=\"%s\">%s</p>\n", style, line)));
  }

  private static Html section(String heading, Html body) {
    return body.markup.isEmpty()
        ? body
        : html("<section><h2>%s</h2>\n%s</section>\n", heading, body);
  }

  private static Html all(Stream<Html> parts) {
    return new Html(parts.map(Html::markup).collect(joining()));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static Html html(String template, Object... values) {
    return new Html(template.formatted(Stream.of(values).map(HtmlReport::markupOf).toArray()));
  }

  private static String markupOf(Object value) {
    return value instanceof Html(String markup)
        ? markup
        : Text.of(value)
            .replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace("\"", "&quot;");
  }
}
