package dev.sluice.cli;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Form;
import dev.sluice.spi.Rehearsal;
import dev.sluice.spi.ServerRequest;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Tells which rules a request meets, and why.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ExplainCommand extends RulesCommand<ExplainCommand.Result> {
  record Result(String method, String path, String client, List<Rehearsal.Finding> rules) {}

  @Parameters(index = "1", paramLabel = "METHOD", description = "Such as GET.")
  private String method;

  @Parameters(index = "2", paramLabel = "PATH", description = "Such as '/search?q=shoes'.")
  private String target;

  @Option(
      names = "--address",
      paramLabel = "IP",
      description = "The other end of the connection (default: ${DEFAULT-VALUE}).")
  private String address = "203.0.113.1";

  @Option(
      names = {"-H", "--header"},
      paramLabel = "'NAME: VALUE'",
      description = "A line of a header.")
  private List<String> headers = new ArrayList<>();

  @Option(names = "--user", paramLabel = "NAME", description = "The authenticated user.")
  private @Nullable String user;

  @Option(names = "--role", paramLabel = "ROLE", description = "One of that user's roles.")
  private List<String> roles = new ArrayList<>();

  @Option(names = "--attribute", paramLabel = "NAME=VALUE", description = "A request attribute.")
  private Map<String, String> attributes = new HashMap<>();

  @Override
  Result run() {
    checkArguments();
    Declaration declaration = declaration();
    Rehearsal rehearsal = Rehearsal.of(declaration);
    String[] halves = target.split("\\?", 2);
    String whole = ServerRequest.withoutDots(ServerRequest.decodePath(halves[0]));
    String path = route(declaration).apply(whole);
    ServerRequest request =
        new Described(requireNonNullElse(path, whole), halves.length == 2 ? halves[1] : null);
    return new Result(
        request.method(),
        request.path(),
        rehearsal.clientOf(request),
        path == null
            ? rehearsal.rules().stream()
                .map(it -> new Rehearsal.Finding(it.name(), false, "the filter does not see it"))
                .toList()
            : rehearsal.explain(request));
  }

  private void checkArguments() {
    if (!target.startsWith("/")) {
      throw wrongArguments("Give a path that begins with /, such as /login.");
    }
    if (!headers.stream().allMatch(header -> header.indexOf(':') > 0)) {
      throw wrongArguments("Write a header as --header 'Name: value'.");
    }
    try {
      InetAddress _ = InetAddress.ofLiteral(address);
    } catch (IllegalArgumentException _) {
      throw wrongArguments("Give an IP address, as in --address 203.0.113.7.");
    }
  }

  @Override
  String text(Result result) {
    return Text.of("%s %s from client %s".formatted(result.method, result.path, result.client))
        + "\n\n"
        + Table.of(
                "Rule, Applies, Why",
                result.rules,
                it -> List.of(it.rule(), it.applies() ? "yes" : "no", it.reason()))
            .text();
  }

  /// The request that the arguments describe. Its query stands for its form too.
  private final class Described implements ServerRequest {
    private final String path;
    private final @Nullable String rawQuery;

    Described(String path, @Nullable String rawQuery) {
      this.path = path;
      this.rawQuery = rawQuery;
    }

    @Override
    public String method() {
      return method.toUpperCase(Locale.ROOT);
    }

    @Override
    public String path() {
      return path;
    }

    @Override
    public @Nullable String rawQuery() {
      return rawQuery;
    }

    @Override
    public @Nullable String formField(String name) {
      return Form.ofQuery(requireNonNullElse(rawQuery, "")).field(name);
    }

    @Override
    public List<String> headerLines(String name) {
      return headers.stream()
          .map(header -> header.split(":", 2))
          .filter(halves -> halves[0].strip().equalsIgnoreCase(name))
          .map(halves -> halves[1].strip())
          .toList();
    }

    @Override
    public String peer() {
      return address;
    }

    @Override
    public @Nullable String user() {
      return user;
    }

    @Override
    public boolean hasRole(String role) {
      return roles.contains(role);
    }

    @Override
    public @Nullable Object attribute(String name) {
      return attributes.get(name);
    }

    @Override
    public void setAttribute(String name, Object value) {}

    @Override
    public Object original() {
      return this;
    }
  }
}
