package dev.sluice.cli;

import dev.sluice.cli.attach.Jvm;
import dev.sluice.cli.attach.Running;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.management.MBeanServerConnection;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// A command for a running application.
abstract class LiveCommand<R> extends Subcommand<R> {
  @Option(names = "--pid", description = "The application's process, if several run Sluice.")
  private @Nullable Long pid;

  @Option(
      names = "--jmx",
      paramLabel = "URL",
      description =
          "Use a JMX URL, or HOST:PORT, and not the attach API. A login is read from SLUICE_JMX_USER and SLUICE_JMX_PASSWORD.")
  private @Nullable String jmx;

  @Option(
      names = "--application",
      paramLabel = "NAME",
      description = "Which application in that JVM, as status names it.")
  private @Nullable String application;

  /// Where to look when no process is named.
  Supplier<List<Jvm>> jvms = Jvm::all;

  /// Puts a question to whoever is at the terminal; null if nobody is.
  @Nullable UnaryOperator<String> person = Progress.isTerminal() ? IO::readln : null;

  /// Does the work, given at least one filter or feature.
  abstract R run(List<Running> found);

  @Override
  @SuppressWarnings("BanJNDI") // The URL is the user's own, as in any JMX console.
  final R run() throws IOException, InterruptedException {
    if (jmx == null) {
      return runIn(jvm().connect());
    } else if (pid != null) {
      throw wrongArguments("Give --pid or --jmx, not both.");
    }
    String url =
        jmx.startsWith("service:") ? jmx : "service:jmx:rmi:///jndi/rmi://" + jmx + "/jmxrmi";
    String[] login = {System.getenv("SLUICE_JMX_USER"), System.getenv("SLUICE_JMX_PASSWORD")};
    Map<String, ?> options = login[0] == null ? Map.of() : Map.of(JMXConnector.CREDENTIALS, login);
    try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(url), options)) {
      return runIn(connector.getMBeanServerConnection());
    } catch (IOException | SecurityException e) {
      throw new IllegalStateException(
          "Cannot use %s: %s. %s"
              .formatted(
                  jmx,
                  firstCauseOf(e).getMessage(),
                  e instanceof SecurityException
                      ? "Set SLUICE_JMX_USER and SLUICE_JMX_PASSWORD to a login that may do this."
                      : "Check that the application has a JMX connector there."));
    }
  }

  /// JNDI and RMI wrap it, in messages full of class names.
  private static Throwable firstCauseOf(Throwable failure) {
    return failure.getCause() == null ? failure : firstCauseOf(failure.getCause());
  }

  private R runIn(MBeanServerConnection server) throws IOException {
    List<Running> all = Running.in(server);
    List<Running> named =
        all.stream().filter(it -> application == null || it.isCalled(application)).toList();
    if (all.isEmpty()) {
      throw new IllegalStateException(
          "That JVM has no Sluice MBean: its application has stopped, or sets jmx = false.");
    } else if (named.isEmpty()) {
      throw wrongArguments(
          "--application must be one of " + all.stream().map(Running::name).toList());
    }
    List<String> old = named.stream().filter(Running::isOld).map(Running::name).toList();
    if (!old.isEmpty()) {
      throw new IllegalStateException(
          String.join(" and ", old)
              + " runs Sluice 0.1, and this command needs 0.2. Upgrade it, or use a JMX console."
              + (old.size() < named.size() ? " To reach another, give --application." : ""));
    }
    try {
      return run(named);
    } catch (UndeclaredThrowableException e) {
      throw new IllegalStateException("The application gave no answer: " + e.getCause());
    }
  }

  private Jvm jvm() throws InterruptedException {
    List<Jvm> found = new ArrayList<>();
    StringBuilder silent = new StringBuilder();
    for (Jvm jvm : pid == null ? jvms.get() : List.of(Jvm.of(pid))) {
      try {
        if (jvm.hasSluice()) {
          found.add(jvm);
        }
      } catch (IOException e) {
        silent.append('\n').append(e.getMessage());
      }
    }
    if (found.isEmpty()) {
      throw new IllegalStateException(
          (pid == null
                  ? "Found no Sluice in this user's JVMs. Run this as the application's user, or give --pid or --jmx."
                  : "Found no Sluice in process " + pid + ".")
              + silent);
    }
    return choose(found, "Several JVMs run Sluice", it -> "--pid " + it.pid() + "  " + it.name());
  }

  /// The one filter or feature that has a rule.
  Running having(String rule, List<Running> found) {
    List<Running> having =
        found.stream()
            .filter(it -> it.ruleNames().stream().anyMatch(rule::equalsIgnoreCase))
            .toList();
    if (having.isEmpty()) {
      throw new IllegalArgumentException(
          "There is no rule %s. The rules are %s."
              .formatted(rule, found.stream().flatMap(it -> it.ruleNames().stream()).toList()));
    }
    return choose(having, "Several have that rule", it -> "--application '" + it.name() + "'");
  }

  private <T> T choose(List<T> choices, String problem, Function<T, String> option) {
    if (choices.size() == 1) {
      return choices.getFirst();
    }
    StringBuilder list = new StringBuilder(problem + ". Which one?\n");
    for (int i = 0; i < choices.size(); i++) {
      list.append("  %d) %s\n".formatted(i + 1, Text.of(option.apply(choices.get(i)))));
    }
    String answer = person == null ? "" : String.valueOf(person.apply(list + "Number: ")).strip();
    int number = answer.matches("\\d{1,6}") ? Integer.parseInt(answer) : 0;
    if (number < 1 || number > choices.size()) {
      throw wrongArguments(list + "Run the command again with one of these options.");
    }
    return choices.get(number - 1);
  }
}
