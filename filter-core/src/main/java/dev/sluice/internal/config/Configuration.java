package dev.sluice.internal.config;

import static dev.sluice.internal.config.SettingSpec.Level.RULE;
import static dev.sluice.internal.config.SettingSpec.Level.START_UP;
import static java.util.Objects.requireNonNull;

import dev.sluice.ConfigurationException;
import dev.sluice.RateLimitConfig;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;

/// One whole, checked configuration. A reload makes a new one.
public final class Configuration {
  private static final int MAX_RULES = 1_000;
  // A rule's own text tells of these.
  private static final Set<String> IN_RULE_TEXT = Set.of("limit", "algorithm", "key", "mode");

  public final Map<String, Rule> rules = new LinkedHashMap<>();
  public final Rule preflight;
  public final Proxies proxies;
  public final StoreSettings store;

  /// In lower case, or `*`.
  public final Set<String> corsOrigins;

  /// Whether `X-RateLimit-Reset` is a time, and not seconds from now.
  public final boolean resetAsEpoch;

  public final boolean beforeAuth;
  public final boolean jmx;
  public final boolean logRefusals;
  public final RateLimitConfig code;

  private final Section general;
  private final Optional<Integer> maxWaiting;
  private final List<String> description = new ArrayList<>();

  /// Reads the settings, with their faults going to the sections.
  Configuration(Sections sections, RateLimitConfig code) {
    this.code = code;
    this.general = sections.general;
    general.parseAll();
    RuleReader.checkRefusal(general);
    this.proxies =
        new Proxies(
            general.get(Settings.TRUSTED_PROXIES),
            general.get(Settings.CLIENT_IP_HEADER),
            general.get(Settings.IPV4_PREFIX),
            general.get(Settings.IPV6_PREFIX));
    this.store = readStore(code);
    this.corsOrigins = general.get(Settings.CORS_ORIGINS);
    this.resetAsEpoch = general.get(Settings.RESET_FORMAT).equals("epoch");
    this.beforeAuth = general.get(Settings.STAGE).equals("before-auth");
    this.logRefusals = general.get(Settings.LOG_REFUSALS);
    this.jmx = general.get(Settings.JMX);
    this.maxWaiting = general.find(Settings.MAX_WAITING);
    if (general.deployment.hasAnnotations() && general.has(Settings.STAGE)) {
      general.fault("stage", "this adapter has both stages; leave the setting out");
    }
    readRules(sections.ofRules());
    // While nothing else is enforced, nor is the limit on preflights.
    String mode =
        rules.isEmpty()
            ? general.get(Settings.MODE)
            : rules.values().stream().allMatch(Rule::dryRun) ? "dry-run" : "enforce";
    this.preflight =
        ruleOf(
            new DeclaredRule(
                "cors.preflight",
                "",
                Map.of(
                    "limit",
                    general.get(Settings.PREFLIGHT_LIMIT),
                    "mode",
                    mode,
                    "headers",
                    "none")));
    description.addAll(general.shown(it -> it.level() != RULE));
  }

  private void readRules(List<Section> sections) {
    if (sections.size() > MAX_RULES) {
      sections.get(MAX_RULES).fault("limit", "there can be at most " + MAX_RULES + " rules");
      return;
    }
    for (Section section : sections) {
      RuleReader.read(section).ifPresent(rule -> add(rule, section));
    }
  }

  private void add(Rule rule, Section section) {
    if (rules.putIfAbsent(rule.name(), rule) != null) {
      section.fault(
          "limit",
          "the settings with no prefix already form a rule named "
              + rule.name()
              + "; choose another name");
    }
    StringJoiner line = new StringJoiner("; ").add(rule.toString());
    section.shown(it -> it.isOfRules() && !IN_RULE_TEXT.contains(it.name())).forEach(line::add);
    description.add(line.toString());
  }

  private StoreSettings readStore(RateLimitConfig code) {
    Setting written = general.written().get("store");
    String namespace = general.deployment.namespace();
    if (written != null
        && StoreSettings.isShared(written.value())
        && !general.has(Settings.NAMESPACE)
        && namespace == null) {
      general.fault(
          "store",
          "add store.namespace = <a name for this application>; nodes with one namespace share their counts");
    }
    StoreSettings settings =
        new StoreSettings(
            general.get(Settings.STORE),
            general.find(Settings.NAMESPACE).orElse(namespace == null ? "" : namespace),
            Duration.ofNanos(general.get(Settings.STORE_TIMEOUT)),
            general.find(Settings.MAX_MEMORY).orElseGet(MemoryStore::defaultBytes),
            code.clock());
    if (settings.url().equals(GeneralSyntax.APPLICATIONS_REDIS)) {
      return settings.in(general.deployment.redis());
    }
    StoreProvider given = code.store();
    return given != null && settings.url().equals(GeneralSyntax.STORE_IN_CODE)
        ? settings.in(given)
        : settings;
  }

  /// The rule that an annotation means under this configuration.
  ///
  /// @throws ConfigurationException if it is wrong
  public Rule ruleOf(DeclaredRule declared) {
    Faults faults = new Faults();
    String name = declared.name();
    Rule rule = rules.get(name);
    if (!declared.settings().isEmpty()) {
      Section section = new Section(name, general.deployment, faults, general);
      declared
          .settings()
          .forEach((setting, value) ->
              section.put(setting, new Setting(declared.origin(), setting, value.strip())));
      section.put("path", new Setting(declared.origin(), "path", "none"));
      rule = RuleReader.read(section).orElse(null);
    } else if (rule == null) {
      faults.add(
          declared.origin(),
          "no rule is named %1$s; %2$sconfigure rule.%1$s.limit, with rule.%1$s.path = none"
              .formatted(name, Words.didYouMean(name, rules.keySet())));
    } else if (!rule.scope().paths().isEmpty()) {
      faults.add(
          declared.origin(), "the rule also applies by path; write rule." + name + ".path = none");
    }
    faults.throwIfAny();
    return requireNonNull(rule);
  }

  /// The waiting places, for a request on this thread. A virtual thread is cheap to hold.
  public int maxWaiting() {
    return maxWaiting.orElse(Thread.currentThread().isVirtual() ? 10_000 : 64);
  }

  /// The settings that differ from an earlier configuration's, and apply only at start-up.
  public List<String> needRestartSince(Configuration earlier) {
    return Settings.names(it ->
        it.level() == START_UP
            && !it.equals(Settings.CONFIG)
            && !valueOf(it).equals(earlier.valueOf(it)));
  }

  private Object valueOf(SettingSpec<?> spec) {
    return spec.byDefault() == null ? general.find(spec) : general.get(spec);
  }

  /// The rules and settings in force, a line each, without passwords.
  @Override
  public String toString() {
    return String.join("\n  ", description);
  }
}
