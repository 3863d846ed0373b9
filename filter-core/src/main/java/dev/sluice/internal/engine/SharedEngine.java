package dev.sluice.internal.engine;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Monitor;
import dev.sluice.internal.monitor.RefusalLines;
import dev.sluice.internal.rule.Rule;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.Deployment;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/// What the adapters that read one source share: the rulebook in force, and all that outlives a
/// reload and must be released.
final class SharedEngine {
  final Application application;
  final Sources sources;
  final SharedStore store;
  final Monitor monitor;
  final RefusalLines refusalLines;
  final WaitingRoom waitingRoom;
  final Management management;

  private final Deployment deployment;
  private final Configuration initial;
  private final Map<String, DeclaredRule> declared = new LinkedHashMap<>();
  private final Deque<Runnable> toRelease = new ConcurrentLinkedDeque<>();
  private volatile @Nullable FileWatcher watcher;
  private volatile Rulebook rulebook;

  SharedEngine(
      Application application,
      Deployment deployment,
      Sources sources,
      Configuration initial,
      SharedStore store) {
    this.application = application;
    this.deployment = deployment;
    this.sources = sources;
    this.initial = initial;
    this.store = store;
    this.monitor =
        new Monitor(
            new Log(
                deployment.logger(),
                deployment.application() + " " + deployment.name(),
                store.local::now));
    this.refusalLines = new RefusalLines(deployment.application());
    this.waitingRoom = new WaitingRoom(deployment::isServing);
    this.management = new Management(this);
    this.rulebook = new Rulebook(this, initial);
  }

  /// Starts all that [#close] releases, given the content of the file that was read.
  void open(byte[] bytes) {
    toRelease.push(() -> monitor.stop(store.local.wall()));
    toRelease.push(refusalLines::flush);
    monitor.start(listeners(initial.code));
    announce("started", rulebook());
    ConfigFile file = sources.file();
    if (file == null) {
      ConfigFile.usual(deployment)
          .map(ConfigFile::name)
          .ifPresent(name ->
              monitor.log().warn(name + " is not read here; to use it, set config = " + name));
    } else if (file.isOnDisk()) {
      FileWatcher started = new FileWatcher(file, bytes, this::apply, monitor.log());
      toRelease.push(started.start("sluice-reload-" + deployment.name()));
      watcher = started;
    }
    if (initial.jmx) {
      toRelease.push(management.register(deployment));
    }
    toRelease.push(waitingRoom::close);
  }

  /// The listeners given in code, and those on the class path that are of another class.
  private List<RateLimitListener> listeners(RateLimitConfig code) {
    List<RateLimitListener> listeners = new ArrayList<>(code.listeners());
    ServiceLoader.load(RateLimitListener.class, deployment.classLoader()).stream()
        .filter(provider -> code.listeners().stream().noneMatch(provider.type()::isInstance))
        .forEach(provider -> listeners.add(provider.get()));
    return listeners;
  }

  Rulebook rulebook() {
    return rulebook;
  }

  synchronized void declare(DeclaredRule declaration) {
    Rule rule = rulebook().declare(declaration).rule;
    if (declared.putIfAbsent(declaration.name(), declaration) == null
        && !declaration.settings().isEmpty()) {
      monitor.introduce(rule.name());
      monitor.log().info(rule.toString());
    }
  }

  /// What this engine will have once it too has seen another's file change.
  Configuration configurationAfter(SharedEngine changed, byte[] bytes) {
    try {
      return sources.readsSameFileAs(changed.sources)
          ? sources.read(bytes)
          : rulebook().configuration;
    } catch (ConfigurationException _) {
      return rulebook().configuration;
    }
  }

  /// Reads the file now, and tells what came of it.
  String reload() {
    FileWatcher current = watcher;
    return current == null
        ? "nothing to reload: the configuration is not in a file on disk"
        : current.reloadNow();
  }

  /// Puts a file's new content in force, or throws and changes nothing.
  private synchronized String apply(byte[] bytes) {
    Rulebook next = new Rulebook(this, sources.read(bytes));
    declared.values().forEach(next::declare);
    if (next.all().isEmpty()) {
      throw new ConfigurationException(
          List.of("there is no rule; set at least a limit, as in limit = 100/min"));
    }
    application.checkReload(this, next.configuration, bytes);
    rulebook = next;
    announce("reloaded", next);
    List<String> stale = next.configuration.needRestartSince(initial);
    if (stale.isEmpty()) {
      return "reloaded";
    }
    String warning = "reloaded, but a change of " + String.join(", ", stale) + " needs a restart";
    monitor.log().warn(warning);
    return warning;
  }

  private void announce(String event, Rulebook inForce) {
    monitor.log().info((event + "\n  " + inForce.configuration).strip());
    inForce.configuration.rules.keySet().forEach(monitor::introduce);
  }

  void close() {
    for (Runnable release = toRelease.poll(); release != null; release = toRelease.poll()) {
      release.run();
    }
  }
}
