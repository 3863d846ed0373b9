package dev.sluice.cli;

import dev.sluice.ConfigurationException;
import dev.sluice.spi.Rehearsal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
    name = "check",
    description = "Lists a configuration's faults, or else its rules. It contacts no store.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand extends Subcommand<CheckCommand.Result> {
  record Result(boolean ok, List<String> faults, List<Rule> rules, List<String> inForce) {}

  record Rule(String name, List<String> paths, String limits, String key, boolean dryRun) {}

  @Mixin private ConfigFile file;

  @Override
  Result run() {
    // The two filters of a pair say the same.
    Set<String> faults = new LinkedHashSet<>();
    Set<Rule> rules = new LinkedHashSet<>();
    Set<String> inForce = new LinkedHashSet<>();
    List<Declaration> declarations = new ArrayList<>();
    try {
      declarations.addAll(file.declarations());
    } catch (ConfigurationException e) {
      faults.addAll(faultsOf(e));
    }
    for (Declaration declaration : declarations) {
      try {
        Rehearsal rehearsal = Rehearsal.of(declaration);
        for (Rehearsal.RuleOutline it : rehearsal.rules()) {
          rules.add(new Rule(it.name(), it.paths(), it.limits(), it.key(), it.dryRun()));
        }
        rehearsal.management().getConfiguration().lines().map(String::strip).forEach(inForce::add);
      } catch (ConfigurationException e) {
        faults.addAll(faultsOf(e));
      }
    }
    return new Result(
        faults.isEmpty(), List.copyOf(faults), List.copyOf(rules), List.copyOf(inForce));
  }

  private static List<String> faultsOf(ConfigurationException e) {
    return String.valueOf(e.getMessage()).lines().skip(1).map(String::strip).toList();
  }

  @Override
  String text(Result result) {
    return Text.ofLines(
        result.ok
            ? file.path + " has no faults. In force:\n  " + String.join("\n  ", result.inForce)
            : String.valueOf(new ConfigurationException(result.faults).getMessage()));
  }

  @Override
  int exitCode(Result result) {
    return result.ok ? ExitCode.OK : ExitCode.SOFTWARE;
  }
}
