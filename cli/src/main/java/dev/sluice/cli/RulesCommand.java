package dev.sluice.cli;

import dev.sluice.spi.ServerRequest;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// A command that shows requests to one filter's rules.
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class RulesCommand<R> extends Subcommand<R> {
  @Mixin ConfigFile file;

  @Option(
      names = "--filter",
      paramLabel = "NAME",
      description = "Which of a web.xml's Sluice filters, if they differ.")
  private @Nullable String filter;

  @Option(
      names = "--context-path",
      paramLabel = "PATH",
      description = "Where the application is, such as /shop. Rules see the path below it.")
  private String contextPath = "/";

  Declaration declaration() {
    List<Declaration> all = file.declarations();
    List<Declaration> chosen =
        all.stream().filter(it -> filter == null || it.name().equals(filter)).toList();
    if (chosen.stream().map(RulesCommand::apartFromStage).distinct().count() != 1) {
      throw wrongArguments(
          "Choose a filter with --filter: " + all.stream().map(Declaration::name).toList());
    }
    return chosen.getFirst();
  }

  private static List<?> apartFromStage(Declaration declaration) {
    Map<String, String> settings = new TreeMap<>(declaration.settings());
    settings.remove("stage");
    return List.of(settings, String.valueOf(declaration.urlPatterns()));
  }

  /// Gives the path that the filter sees for a decoded one, or null if it does not see the request.
  Function<String, @Nullable String> route(Declaration declaration) {
    String context = ServerRequest.decodePath(contextPath);
    String prefix = context + "/";
    return path -> {
      String below = path;
      if (context.length() > 1) {
        below = path.startsWith(prefix) ? path.substring(context.length()) : null;
        below = path.equals(context) ? "/" : below;
      }
      return below != null && declaration.isMappedTo(below) ? below : null;
    };
  }
}
