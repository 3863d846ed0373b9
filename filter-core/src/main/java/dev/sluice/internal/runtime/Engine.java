package dev.sluice.internal.runtime;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimitListener;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Declaration;
import dev.sluice.internal.config.Host;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.config.Stage;
import dev.sluice.internal.http.Gate;
import dev.sluice.internal.http.Site;
import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Monitor;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.RuleSet;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One running filter or feature: its configuration in force, and all that must be released. */
public final class Engine implements AutoCloseable {
  private final Application application;
  private final Sources sources;
  private final Configuration initial;
  private final Backend backend;
  private final Site site;
  private final Map<String, Declaration> declarations = new LinkedHashMap<>();
  private final Deque<Runnable> toRelease = new ConcurrentLinkedDeque<>();
  private final @Nullable FileWatcher watcher;

  private volatile Gate gate;
  private volatile Stage stage = Stage.ALL;

  // The gate's, but other engines may ask for them before this one has a gate.
  private volatile RuleSet rules;

  private Engine(Host host, RateLimitConfig code, Application application) {
    this.application = application;
    this.sources = new Sources(host, code);
    ConfigFile file = sources.file();
    byte[] bytes = file == null ? new byte[0] : file.read();
    this.initial = sources.read(bytes);
    List<RateLimitListener> listeners = listeners(code, host.classLoader());
    this.rules = initial.rules();
    this.backend = application.join(this, initial);
    Monitor monitor = new Monitor(new Log(host.name(), backend.local::now), listeners);
    this.site =
        new Site(backend.store, backend.local, backend.counts(), monitor, application::gates);
    this.gate = new Gate(initial, site);
    this.watcher =
        file == null || !file.isOnDisk()
            ? null
            : new FileWatcher(file, bytes, this::apply, monitor.log());
  }

  /**
   * Reads the configuration and starts. If that fails, nothing is left running.
   *
   * @throws ConfigurationException listing every fault
   */
  public static Engine start(Host host, RateLimitConfig code, Application application) {
    Engine engine = new Engine(host, code, application);
    try {
      engine.open(host);
      return engine;
    } catch (RuntimeException | Error e) {
      engine.close();
      throw e;
    }
  }

  private void open(Host host) {
    toRelease.push(() -> application.leave(this, backend));
    toRelease.push(() -> site.monitor().stop(backend.local.now()));
    site.monitor().start();
    announce("started", initial);
    if (sources.file() == null) {
      Advice.onUnreadFile(host, site.monitor().log());
    }
    if (initial.jmx()) {
      toRelease.push(new Management(this, site.monitor(), backend.local).register(host));
    }
    if (watcher != null) {
      toRelease.push(watcher.start("sluice-reload-" + host.name()));
    }
    application.started(this);
  }

  /** The listeners given in code, and those on the class path that are of another class. */
  private static List<RateLimitListener> listeners(RateLimitConfig code, ClassLoader loader) {
    List<RateLimitListener> listeners = new ArrayList<>(code.listeners());
    ServiceLoader.load(RateLimitListener.class, loader).stream()
        .filter(provider -> code.listeners().stream().noneMatch(provider.type()::isInstance))
        .forEach(provider -> listeners.add(provider.get()));
    return listeners;
  }

  /** The gate of the configuration now in force. */
  public Gate gate() {
    return gate;
  }

  public Application application() {
    return application;
  }

  /** The rules that a declared filter applies. */
  public Stage stage() {
    return stage;
  }

  /** A filter leaves the other stage's rules alone only if another is there to apply them. */
  void chooseStage(List<Engine> running) {
    stage = running.stream().anyMatch(this::isPartner) ? initial.stage() : Stage.ALL;
  }

  private boolean isPartner(Engine other) {
    return readsSameFileAs(other)
        && other.initial.stage() != initial.stage()
        && initial.rules().all().stream()
            .filter(rule -> !initial.stage().includes(rule))
            .allMatch(rule -> other.initial.rules().all().stream().anyMatch(rule::countsLike));
  }

  /** The rules that this engine will have once it too has seen another's file change. */
  RuleSet rulesAfter(Engine changed, byte[] bytes) {
    try {
      return readsSameFileAs(changed) ? sources.read(bytes).rules() : rules();
    } catch (ConfigurationException e) {
      return rules();
    }
  }

  RuleSet rules() {
    return rules;
  }

  /** Also true if neither reads one. */
  private boolean readsSameFileAs(Engine other) {
    return fileUrl().equals(other.fileUrl());
  }

  private String fileUrl() {
    ConfigFile file = sources.file();
    return file == null ? "" : file.url().toString();
  }

  /**
   * Adds an annotation's rule, which every later configuration must then allow.
   *
   * @throws ConfigurationException if it is wrong
   */
  public synchronized void declare(Declaration declaration) {
    Rule rule = gate.declare(declaration);
    if (declarations.putIfAbsent(declaration.name(), declaration) == null
        && !declaration.settings().isEmpty()) {
      site.monitor().tally(rule.name());
      site.monitor().log().info(rule.toString());
    }
  }

  /** Reads the file now, and tells what came of it. */
  String reload() {
    return watcher == null
        ? "nothing to reload: the configuration is not in a file on disk"
        : watcher.reloadNow();
  }

  /** Puts a file's new content in force, or throws and changes nothing. */
  private synchronized String apply(byte[] bytes) {
    Configuration next = sources.read(bytes);
    Gate nextGate = new Gate(next, site);
    declarations.values().forEach(nextGate::declare);
    if (nextGate.rules().isEmpty()) {
      throw new ConfigurationException(
          List.of("there is no rule; set at least a limit, as in limit = 100/min"));
    }
    application.reloading(this, backend, next.rules(), bytes);
    rules = next.rules();
    gate = nextGate;
    announce("reloaded", next);
    List<String> stale = needRestart(next);
    if (stale.isEmpty()) {
      return "reloaded";
    }
    String warning = "reloaded, but a change of " + String.join(", ", stale) + " needs a restart";
    site.monitor().log().warn(warning);
    return warning;
  }

  private List<String> needRestart(Configuration next) {
    Map<String, Function<Configuration, Object>> fixed =
        Map.of(
            "store", c -> c.store().url(),
            "store.namespace", c -> c.store().namespace(),
            "store.timeout", c -> c.store().timeout(),
            "max-memory", c -> c.store().maxBytes(),
            "stage", Configuration::stage,
            "jmx", Configuration::jmx);
    return fixed.entrySet().stream()
        .filter(
            setting -> !setting.getValue().apply(initial).equals(setting.getValue().apply(next)))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private void announce(String event, Configuration configuration) {
    Log log = site.monitor().log();
    log.info((event + "\n  " + configuration).strip());
    configuration.rules().all().forEach(rule -> site.monitor().tally(rule.name()));
    Advice.onRules(configuration.rules(), log);
  }

  /** Releases the thread, the MBean, the meters and the store. A second call does nothing. */
  @Override
  public void close() {
    for (Runnable release = toRelease.poll(); release != null; release = toRelease.poll()) {
      release.run();
    }
  }
}
