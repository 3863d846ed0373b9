package dev.sluice.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.sluice.ConfigurationException;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.rule.ClientRequest;
import dev.sluice.internal.rule.PathIndex;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.ServerRequest;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One configuration, ready for requests. A reload puts a new rulebook in its place.
final class Rulebook {
  final SharedEngine engine;
  final Configuration configuration;
  final OwnLimits ownLimits;
  final Memo<String> resets = new Memo<>(Long::toString);

  private final Map<String, ActiveRule> byName = new ConcurrentHashMap<>();
  private final PathIndex<ActiveRule> byPath = new PathIndex<>();
  private final Map<Rule.RefusalFormat, Refusals> refusals = new ConcurrentHashMap<>();
  private final ActiveRule preflight;
  private final List<ActiveRule> personal = new CopyOnWriteArrayList<>();

  Rulebook(SharedEngine engine, Configuration configuration) {
    this.engine = engine;
    this.configuration = configuration;
    this.ownLimits = new OwnLimits(configuration.store.maxBytes(), engine.monitor.log());
    this.preflight = new ActiveRule(this, configuration.preflight, engine.store.local);
    for (Rule rule : configuration.rules.values()) {
      ActiveRule active = activate(rule);
      byName.put(rule.name(), active);
      Set.copyOf(rule.scope().paths()).forEach(pattern -> byPath.put(pattern, active));
    }
  }

  private ActiveRule activate(Rule rule) {
    ActiveRule active = new ActiveRule(this, rule, engine.store.main);
    if (active.isPersonal()) {
      personal.add(active);
    }
    return active;
  }

  ClientRequest view(ServerRequest request) {
    return new ClientRequest(request, configuration.proxies, engine.monitor.log());
  }

  /// The rules that a request reaches by its path or its annotations, each once. The list may be
  /// shared: do not change it.
  List<ActiveRule> reachedBy(ClientRequest request, List<DeclaredRule> declared) {
    List<ActiveRule> found = byPath.findHoweverRouted(request);
    if (found.size() > 2 || (found.size() == 2 && found.get(0) == found.get(1))) {
      found = List.copyOf(new LinkedHashSet<>(found));
    }
    if (request.isPreflight()) {
      // A stage counts in its first rule's store, and preflights stay on this node.
      return Stream.concat(
              Stream.of(preflight), found.stream().filter(rule -> rule.blocksPreflight(request)))
          .toList();
    }

    if (declared.isEmpty()) {
      return found;
    }
    List<ActiveRule> all = new ArrayList<>(found);
    declared.forEach(
        rule -> all.add(byName.containsKey(rule.name()) ? byName.get(rule.name()) : declare(rule)));
    return all;
  }

  /// The rule that an annotation means here.
  ///
  /// @throws ConfigurationException if it is wrong
  ActiveRule declare(DeclaredRule declared) {
    Rule rule = configuration.ruleOf(declared);
    return byName.computeIfAbsent(rule.name(), _ -> activate(rule));
  }

  @Nullable ActiveRule named(String name) {
    return name.equals(configuration.preflight.name()) ? preflight : byName.get(name);
  }

  /// The configured rules in their order, and then the declared ones.
  List<ActiveRule> all() {
    Set<String> names = new LinkedHashSet<>(configuration.rules.keySet());
    names.addAll(new TreeSet<>(byName.keySet()));
    return names.stream().map(name -> requireNonNull(byName.get(name))).toList();
  }

  /// The rules under which one client may have another limit than the next.
  List<ActiveRule> personal() {
    return personal;
  }

  Refusals refusalsIn(Rule.RefusalFormat format) {
    return refusals.computeIfAbsent(format, Refusals::new);
  }
}
