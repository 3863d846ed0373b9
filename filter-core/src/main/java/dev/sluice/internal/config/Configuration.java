package dev.sluice.internal.config;

import dev.sluice.RateLimitConfig;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.net.Proxies;
import dev.sluice.internal.rule.Rule;
import dev.sluice.internal.rule.RuleSet;
import dev.sluice.internal.store.MemoryStore;
import dev.sluice.spi.StoreProvider;
import dev.sluice.spi.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One whole, checked configuration. A reload makes a new one. */
public final class Configuration {
  /** The longest that a request waits at a leaky bucket. */
  public static final long MAX_DELAY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final int MAX_RULES = 1_000;

  private final RuleDefaults defaults;
  private final RuleSet rules;
  private final Rule preflight;
  private final Proxies proxies;
  private final Responses responses;
  private final StoreSettings store;
  private final Stage stage;
  private final boolean jmx;
  private final List<String> description = new ArrayList<>();

  /** Reads the settings, with their faults going to the sections. */
  Configuration(Sections sections, String unnamedRule, Host host, RateLimitConfig code) {
    Section general = sections.general;
    this.defaults = RuleDefaults.read(general, host.classLoader());
    this.proxies =
        new Proxies(
            general.read(
                "trusted-proxies",
                text -> AddressSet.parse(Words.listOrNone(text)),
                AddressSet.EMPTY),
            general.read("client-ip-header", Words::token, "X-Forwarded-For"),
            32,
            general.read(
                "ipv6-prefix", text -> Words.number(text.replaceFirst("^/", ""), 1, 128), 64));
    this.responses = Responses.read(general, code.refusalWriter());
    this.store = readStore(general, code.clock());
    this.stage =
        general.read("stage", text -> Words.constant(text, List.of(Stage.values())), Stage.ALL);
    this.jmx = general.read("jmx", Words::flag, true);
    if (host.jaxrs() && general.find("stage") != null) {
      general.fault("stage", "the feature has both stages; leave the setting out");
    }
    this.rules = new RuleSet(readRules(sections, unnamedRule));
    this.preflight =
        preflightRule(
            rules.all().isEmpty()
                ? defaults.dryRun()
                : rules.all().stream().allMatch(Rule::dryRun));
    description.addAll(general.shown(Names.INHERITED));
    description.addAll(general.shown(Names.GENERAL));
  }

  private List<Rule> readRules(Sections sections, String unnamedRule) {
    Map<String, Section> all = new LinkedHashMap<>();
    if (sections.hasUnnamedRule()) {
      all.put(unnamedRule, sections.general);
    }
    sections.rules.forEach((name, section) -> {
      if (all.putIfAbsent(name, section) != null) {
        section.fault(
            "limit",
            "the settings with no prefix already form a rule named "
                + name
                + "; choose another name");
      } else if (all.size() == MAX_RULES + 1) {
        section.fault("limit", "there can be at most " + MAX_RULES + " rules");
      }
    });
    List<Rule> read = new ArrayList<>();
    all.entrySet().stream()
        .limit(MAX_RULES)
        .forEach(entry ->
            RuleReader.read(entry.getKey(), entry.getValue(), defaults)
                .ifPresent(rule -> {
                  read.add(rule);
                  List<String> parts = new ArrayList<>(List.of(rule.toString()));
                  parts.addAll(
                      entry
                          .getValue()
                          .shown(
                              List.of(
                                  "path",
                                  "exclude",
                                  "methods",
                                  "exempt",
                                  "headers",
                                  "on-store-failure")));
                  description.add(String.join("; ", parts));
                }));
    return read;
  }

  private static StoreSettings readStore(Section general, @Nullable LongSupplier clock) {
    String url = general.read("store", Configuration::storeUrl, StoreSettings.MEMORY);
    Setting written = general.find("store");
    if (written != null
        && StoreSettings.isShared(written.value())
        && general.find("store.namespace") == null) {
      general.fault(
          "store",
          "add store.namespace = <a name for this application>; nodes with one namespace share their counts");
    }
    return new StoreSettings(
        url,
        general.read("store.namespace", StoreSettings::checkName, ""),
        general.read(
            "store.timeout",
            text -> Duration.ofNanos(Durations.parseNanos(text)),
            StoreSettings.DEFAULT_TIMEOUT),
        general.read(
            "max-memory",
            text -> MemoryStore.checkBytes(Words.bytes(text)),
            MemoryStore.defaultBytes()),
        clock);
  }

  private static String storeUrl(String text) {
    if (text.equalsIgnoreCase(StoreSettings.MEMORY)) {
      return StoreSettings.MEMORY;
    }
    if (StoreSettings.folderOf(text) == null) {
      StoreProvider.of(text);
    }
    return text;
  }

  /** The limit on CORS preflights. While nothing else is enforced, nor is it. */
  private Rule preflightRule(boolean dryRun) {
    return declared(
        new Declaration(
            "cors.preflight",
            "",
            Map.of("limit", "600/min", "mode", dryRun ? "dry-run" : "enforce", "headers", "none")));
  }

  /**
   * The rule that an annotation means under this configuration.
   *
   * @throws dev.sluice.ConfigurationException if it is wrong
   */
  public Rule declared(Declaration declaration) {
    Faults faults = new Faults();
    Optional<Rule> rule;
    if (declaration.settings().isEmpty()) {
      rule = Optional.ofNullable(rules.named(declaration.name()));
      String advice = "rule." + declaration.name();
      if (rule.isEmpty()) {
        List<String> names = rules.all().stream().map(Rule::name).toList();
        faults.add(
            declaration.source(),
            "no rule is named "
                + declaration.name()
                + "; "
                + Words.didYouMean(declaration.name(), names)
                + "configure "
                + advice
                + ".limit, with "
                + advice
                + ".path = none");
      } else if (!rule.get().scope().paths().isEmpty()) {
        faults.add(
            declaration.source(),
            "the rule also applies by path; write " + advice + ".path = none");
      }
    } else {
      Section section = new Section(faults);
      declaration
          .settings()
          .forEach((name, value) ->
              section.put(name, new Setting(declaration.source(), name, value.strip())));
      section.put("path", new Setting(declaration.source(), "path", "none"));
      rule = RuleReader.read(declaration.name(), section, defaults);
    }
    faults.throwIfAny();
    return rule.orElseThrow();
  }

  public RuleSet rules() {
    return rules;
  }

  public Rule preflight() {
    return preflight;
  }

  public Proxies proxies() {
    return proxies;
  }

  public Responses responses() {
    return responses;
  }

  public StoreSettings store() {
    return store;
  }

  public Stage stage() {
    return stage;
  }

  public boolean jmx() {
    return jmx;
  }

  public int maxWaiting() {
    return defaults.maxWaiting();
  }

  /** The effective rules and settings, a line each, without passwords. */
  @Override
  public String toString() {
    return String.join("\n  ", description);
  }
}
