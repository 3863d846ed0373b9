package dev.sluice.internal.runtime;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimits;
import dev.sluice.internal.config.Configuration;
import dev.sluice.internal.http.AppLimits;
import dev.sluice.internal.http.Gate;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.RuleSet;
import dev.sluice.spi.StoreSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The filters and features of one web application. They share a store where they can, so that a
 * rule that several of them have is one count.
 */
public final class Application {
  private static final String ATTRIBUTE = "dev.sluice.application";

  private final List<Backend> backends = new ArrayList<>();
  private final List<Engine> engines = new CopyOnWriteArrayList<>();

  /** The application kept in a servlet context's attributes, which is made if it is not there. */
  public static Application in(
      Function<String, @Nullable Object> getAttribute, BiConsumer<String, Object> setAttribute) {
    if (getAttribute.apply(ATTRIBUTE) instanceof Application known) {
      return known;
    }
    Application application = new Application();
    setAttribute.accept(ATTRIBUTE, application);
    return application;
  }

  /** The rules of every filter and feature that is running when a method is called. */
  public RateLimits limits() {
    return new AppLimits(this::gates);
  }

  List<Gate> gates() {
    return engines.stream().map(Engine::gate).toList();
  }

  /** Finds or opens the store for a configuration. */
  synchronized Backend join(Engine user, Configuration configuration) {
    StoreSettings settings = configuration.store();
    Backend chosen = null;
    for (Backend backend : backends) {
      Optional<Rule> clash = backend.clashWith(configuration.rules(), Engine::rules);
      if (clash.isPresent()
          && backend.counts().equals(List.of(settings.url(), settings.namespace()))) {
        throw new ConfigurationException(
            List.of(
                "another filter or feature counts in this Redis namespace with "
                    + clash.get()
                    + "; give the two rules the same settings, or different names"));
      }
      if (chosen == null && clash.isEmpty() && backend.settings.equals(settings)) {
        chosen = backend;
      }
    }
    if (chosen == null) {
      chosen = new Backend(settings);
      backends.add(chosen);
    }
    chosen.users.add(user);
    return chosen;
  }

  /**
   * Checks the rules that an engine has read from its file's new content.
   *
   * @throws ConfigurationException if a rule would share its count with one that differs
   */
  synchronized void reloading(Engine engine, Backend own, RuleSet rules, byte[] bytes) {
    Function<Engine, RuleSet> rulesOf =
        user -> user == engine ? rules : user.rulesAfter(engine, bytes);
    Optional<Rule> clash =
        backends.stream()
            .filter(backend -> backend.counts().equals(own.counts()))
            .flatMap(b -> b.clashWith(rules, rulesOf).stream())
            .findFirst();
    if (clash.isPresent()) {
      throw new ConfigurationException(
          List.of(
              "another filter or feature shares its count with "
                  + clash.get()
                  + "; to change this rule alone, give it another name"));
    }
  }

  synchronized void started(Engine engine) {
    engines.add(engine);
    engines.forEach(each -> each.chooseStage(engines));
  }

  /** Forgets an engine, and closes its store if no other counts there. */
  synchronized void leave(Engine engine, Backend backend) {
    engines.remove(engine);
    backend.users.remove(engine);
    if (backend.users.isEmpty()) {
      backends.remove(backend);
      backend.store.close();
    }
  }
}
