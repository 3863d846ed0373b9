package dev.sluice.internal.engine;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.RateLimits;
import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.rule.Rule;
import dev.sluice.jmx.RateLimitsMXBean;
import dev.sluice.spi.Admission;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Engine;
import dev.sluice.spi.ServerRequest;
import dev.sluice.spi.ServerResponse;
import dev.sluice.spi.Stage;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The adapters of one web application. Those that read the same settings share an engine, and
/// engines share a store where they can, so that a rule that several of them have is one count.
public final class Application {
  private static final String ATTRIBUTE = "dev.sluice.application";

  private final List<SharedEngine> engines = new CopyOnWriteArrayList<>();
  private final List<Adapter> adapters = new ArrayList<>();
  private final Set<Application> hosts = new CopyOnWriteArraySet<>();

  Application() {}

  /// The application of a deployment, which is made if it has none yet.
  public static synchronized Application of(Deployment deployment) {
    if (deployment.attribute(ATTRIBUTE) instanceof Application known) {
      return known;
    }
    Application application = new Application();
    deployment.setAttribute(ATTRIBUTE, application);
    return application;
  }

  public void nestIn(Application host) {
    hosts.add(host);
  }

  /// Its own rules, and then those of the servers that it runs in.
  public RateLimits limits() {
    return new AppLimits(() ->
        Stream.concat(Stream.of(this), hosts.stream())
            .flatMap(it -> it.rulebooks().stream())
            .toList());
  }

  List<Rulebook> rulebooks() {
    return engines.stream().map(SharedEngine::rulebook).toList();
  }

  public synchronized Engine start(Deployment deployment, RateLimitConfig code) {
    Sources sources = new Sources(deployment, code);
    ConfigFile file = sources.file();
    byte[] bytes = file == null ? new byte[0] : file.read();
    Configuration configuration = sources.read(bytes);
    SharedEngine engine =
        adapters.stream()
            .filter(it ->
                it.engine.sources.isSameAs(sources, it.beforeAuth != configuration.beforeAuth))
            .map(it -> it.engine)
            .findFirst()
            .orElseGet(() -> open(deployment, sources, configuration, bytes));
    Adapter adapter = new Adapter(engine, configuration.beforeAuth);
    adapters.add(adapter);
    adapters.forEach(Adapter::chooseStage);
    return adapter;
  }

  private SharedEngine open(
      Deployment deployment, Sources sources, Configuration configuration, byte[] bytes) {
    SharedEngine engine =
        new SharedEngine(this, deployment, sources, configuration, storeFor(configuration));
    engines.add(engine);
    try {
      engine.open(bytes);
      return engine;
    } catch (RuntimeException | Error e) {
      stop(engine);
      throw e;
    }
  }

  private void stop(SharedEngine engine) {
    engine.close();
    synchronized (this) {
      if (engines.remove(engine) && engines.stream().noneMatch(it -> it.store == engine.store)) {
        engine.store.main.close();
      }
    }
  }

  private SharedStore storeFor(Configuration configuration) {
    Set<SharedStore> usable = new LinkedHashSet<>();
    engines.stream()
        .map(it -> it.store)
        .filter(it -> it.settings.equals(configuration.store))
        .forEach(usable::add);
    for (SharedEngine other : engines) {
      Rule clash = clash(configuration, other.rulebook().configuration);
      if (clash != null && other.store.place.equals(SharedStore.placeOf(configuration.store))) {
        throw new ConfigurationException(
            List.of(
                "another filter or feature counts in this store with "
                    + clash
                    + "; give the two rules the same settings, or different names"));
      } else if (clash != null) {
        usable.remove(other.store);
      }
    }
    return usable.isEmpty() ? new SharedStore(configuration.store) : usable.iterator().next();
  }

  /// Checks what an engine has read from its file's new content.
  ///
  /// @throws ConfigurationException if a rule would share its count with one that differs
  void checkReload(SharedEngine engine, Configuration next, byte[] bytes) {
    for (SharedEngine other : engines) {
      boolean shares = other != engine && other.store.place.equals(engine.store.place);
      Rule clash = shares ? clash(next, other.configurationAfter(engine, bytes)) : null;
      if (clash != null) {
        throw new ConfigurationException(
            List.of(
                "another filter or feature shares its count with "
                    + clash
                    + "; to change this rule alone, give it another name"));
      }
    }
  }

  /// One of their rules that has the name of one of ours, but counts in another way.
  private static @Nullable Rule clash(Configuration ours, Configuration theirs) {
    return theirs.rules.values().stream()
        .filter(
            rule -> !ours.rules.getOrDefault(rule.name(), rule).counting().equals(rule.counting()))
        .findFirst()
        .orElse(null);
  }

  /// One adapter's use of an engine.
  private final class Adapter implements Engine {
    private final SharedEngine engine;
    private final boolean beforeAuth;
    private volatile Stage stage = Stage.AFTER_AUTH;

    Adapter(SharedEngine engine, boolean beforeAuth) {
      this.engine = engine;
      this.beforeAuth = beforeAuth;
    }

    /// A filter leaves rules to the later stage only if another adapter is there to apply them.
    void chooseStage() {
      boolean relieved =
          beforeAuth
              && adapters.stream()
                  .anyMatch(it ->
                      !it.beforeAuth
                          && it.engine.sources.readsSameFileAs(engine.sources)
                          && it.lateRules().containsAll(lateRules()));
      stage = relieved ? Stage.BEFORE_AUTH : Stage.AFTER_AUTH;
    }

    private List<String> lateRules() {
      return engine.rulebook().configuration.rules.values().stream()
          .filter(Rule::needsApplication)
          .map(rule -> rule.counting().toString())
          .toList();
    }

    @Override
    public Stage stage() {
      return stage;
    }

    @Override
    public Admission admit(ServerRequest request, ServerResponse response) {
      return RequestAdmission.of(engine.rulebook(), request, response);
    }

    @Override
    public RateLimits limits() {
      return Application.this.limits();
    }

    @Override
    public void declare(DeclaredRule rule) {
      engine.declare(rule);
    }

    @Override
    public boolean hasRules() {
      return !engine.rulebook().all().isEmpty();
    }

    @Override
    public RateLimitsMXBean management() {
      return engine.management;
    }

    @Override
    public void close() {
      boolean last;
      synchronized (Application.this) {
        last = adapters.remove(this) && adapters.stream().noneMatch(it -> it.engine == engine);
      }
      if (last) {
        stop(engine);
      }
    }
  }
}
