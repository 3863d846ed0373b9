package dev.sluice.cli;

import dev.sluice.cli.log.Logs;
import dev.sluice.cli.replay.Replay;
import dev.sluice.cli.replay.Report;
import dev.sluice.spi.Rehearsal;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "replay",
    description =
        "Tells what the rules would have done to the requests in access logs, and how large each limit must be.")
final class ReplayCommand extends RulesCommand<Report> {
  private static final Path STANDARD_INPUT = Path.of("-");

  @Parameters(
      index = "1..*",
      paramLabel = "LOG",
      description = "Common or Combined format, plain or gzip. With - or none, standard input.")
  private List<Path> files = new ArrayList<>();

  @Option(names = "--html", paramLabel = "OUT", description = "Also write the report as a page.")
  private @Nullable Path html;

  @Override
  Report run() throws IOException, InterruptedException {
    checkArguments();
    Declaration declaration = declaration();
    Rehearsal rehearsal = Rehearsal.of(declaration);
    Report report;
    try (Progress progress = new Progress(spec.commandLine().getErr(), Progress.isTerminal());
        Logs logs = new Logs(open(progress));
        Replay replay = new Replay(rehearsal, logs, route(declaration))) {
      report = replay.run(declaration.logger().messages, progress::measuring);
    } catch (OutOfMemoryError _) {
      throw new IllegalStateException(
          "The replay does not fit the heap. Give it more, as in java -Xmx4g -jar sluice.jar.");
    }
    if (html != null) {
      Files.writeString(html, HtmlReport.of(report));
    }
    return report;
  }

  /// Finds out now what would otherwise spoil a long run at its end.
  private void checkArguments() throws IOException {
    if (files.isEmpty() && Progress.isTerminal()) {
      throw wrongArguments("Name an access log, or pipe one in.");
    }
    if (files.stream().map(it -> it.toAbsolutePath().normalize()).distinct().count()
        < files.size()) {
      throw wrongArguments("A log is named twice, which would count its requests twice.");
    }
    if (html == null) {
      return;
    }
    if (Files.isDirectory(html) || !Files.isDirectory(html.toAbsolutePath().resolveSibling("."))) {
      throw wrongArguments("--html needs the name of a file in a folder that exists: " + html);
    }
    // As in --html access.log.1 access.log.2, where the page's name was forgotten.
    if (Files.isRegularFile(html) && Files.size(html) > 0 && !HtmlReport.isPage(html)) {
      throw wrongArguments("--html would overwrite " + html + ", which is not a page.");
    }
  }

  private Map<String, InputStream> open(Progress progress) {
    Map<String, InputStream> logs = new LinkedHashMap<>();
    for (Path log : files.isEmpty() ? List.of(STANDARD_INPUT) : files) {
      try {
        if (log.equals(STANDARD_INPUT)) {
          logs.put("standard input", progress.watch(System.in, 0));
        } else {
          // Unlike a channel's stream, this one can read a pipe such as <(ssh host cat log).
          InputStream in = new FileInputStream(log.toFile());
          logs.put(log.toString(), progress.watch(in, log.toFile().length()));
        }
      } catch (FileNotFoundException e) {
        throw new IllegalArgumentException("Cannot read " + e.getMessage());
      }
    }
    return logs;
  }

  @Override
  String text(Report report) {
    return TextReport.of(report) + (html == null ? "" : "\nWrote " + Text.of(html));
  }
}
