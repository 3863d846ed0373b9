package dev.sluice.cli;

import static java.util.stream.Collectors.joining;

import dev.sluice.cli.replay.Report;
import java.util.List;
import java.util.stream.Stream;

/// A replay's report for the terminal. The page uses the same tables and sentences.
final class TextReport {
  private TextReport() {}

  static String of(Report report) {
    StringBuilder text = new StringBuilder();
    text.append(
        "%s, %s\n%s would have been refused (%s).\n"
            .formatted(
                Text.count(report.requests(), "request"),
                period(report),
                Text.of(report.refused()),
                Text.percent(report.refused(), report.requests())));
    section(text, "", rules(report).text());
    for (Report.Rule rule : report.rules()) {
      text.append("\nRule %s: %s\n".formatted(rule.name(), Text.of(terms(rule))));
      rule.sizing().forEach(it -> text.append((heading(it) + ":\n" + smallest(it)).indent(2)));
      text.append(mostRefused(rule).text().indent(2));
      text.append(lines(rule.notes().stream().map(note -> "Note: " + note)).indent(2));
    }
    section(text, "Not replayed:\n", lines(notReplayed(report)).indent(2));
    section(text, "", lines(notes(report)));
    if (report.skipped() > 0) {
      text.append("\n").append(skipped(report)).append("\n");
      text.append(lines(skippedLines(report)).indent(2));
    }
    return text.toString();
  }

  private static void section(StringBuilder text, String heading, String body) {
    text.append(body.isEmpty() ? "" : "\n" + heading + body);
  }

  private static String lines(Stream<String> lines) {
    return lines.map(line -> Text.of(line) + "\n").collect(joining());
  }

  private static String smallest(Report.Sizing sizing) {
    return lines(
            sizing.smallest().stream().map(it -> "%-6s %s".formatted(it.untouched(), it.limit())))
        .indent(2);
  }

  static String period(Report report) {
    return Text.time(report.from()) + " to " + Text.time(report.to()) + " UTC";
  }

  static Table rules(Report report) {
    return Table.of(
        "Rule, Matched, Refused, Clients, Clients refused",
        report.rules(),
        it -> List.of(it.name(), it.matched(), it.refused(), it.clients(), it.clientsRefused()));
  }

  static String terms(Report.Rule rule) {
    return rule.limits()
        + "; key "
        + rule.key()
        + (rule.dryRun() ? "; a dry run, shown as if enforced" : "")
        + (rule.delayed() > 0 ? "; " + Text.count(rule.delayed(), "request") + " would wait" : "");
  }

  static String heading(Report.Sizing sizing) {
    return "Smallest %s that leaves %s untouched, in place of %s"
        .formatted(
            sizing.measure(),
            sizing.plan().isEmpty() ? "clients" : "clients on plan " + Text.of(sizing.plan()),
            sizing.limit());
  }

  static Table mostRefused(Report.Rule rule) {
    return Table.of(
        "Most refused, Requests, Refused, Paths",
        rule.mostRefused(),
        it ->
            List.of(
                it.client().equals(it.address())
                    ? it.client()
                    : it.client() + " from " + it.address(),
                it.requests(),
                it.refused(),
                it.paths().stream()
                    .map(path -> path.path() + " (" + Text.of(path.refused()) + ")")
                    .collect(joining(", "))));
  }

  static Stream<String> notReplayed(Report report) {
    return report.notReplayed().stream().map(it -> it.name() + ": " + it.reason());
  }

  static Stream<String> notes(Report report) {
    String outside = "Requests outside the context path or the filter's mapping: ";
    return Stream.concat(
        Stream.of(outside + Text.of(report.outside()) + ".").filter(_ -> report.outside() > 0),
        report.notes().stream());
  }

  static String skipped(Report report) {
    return "Skipped " + Text.count(report.skipped(), "line");
  }

  static Stream<String> skippedLines(Report report) {
    return report.skippedLines().stream()
        .map(it -> "%s:%s: %s: %s".formatted(it.file(), it.line(), it.reason(), it.text()));
  }
}
