package dev.sluice.internal.config;

import static dev.sluice.internal.config.SettingSpec.Level.GENERAL;
import static dev.sluice.internal.config.SettingSpec.Level.INHERITED;
import static dev.sluice.internal.config.SettingSpec.Level.RULE;
import static dev.sluice.internal.config.SettingSpec.Level.START_UP;

import dev.sluice.Algorithm;
import dev.sluice.HeaderStyle;
import dev.sluice.OnStoreFailure;
import dev.sluice.internal.algorithm.Durations;
import dev.sluice.internal.config.SettingSpec.Level;
import dev.sluice.internal.net.AddressSet;
import dev.sluice.internal.rule.Allowance;
import dev.sluice.internal.rule.Condition;
import dev.sluice.internal.rule.Costs;
import dev.sluice.internal.rule.Extractor;
import dev.sluice.internal.rule.Keys;
import dev.sluice.internal.rule.PathPattern;
import dev.sluice.spi.Limit;
import dev.sluice.spi.StoreSettings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The table of all settings. Parsing, advice on wrong names, the start-up log and the check for a
/// restart come from it, and tests hold the manual and the builder to it.
public final class Settings {
  private static final List<SettingSpec<?>> ALL = new ArrayList<>();

  static final SettingSpec<Allowance> LIMIT =
      add(
          "limit",
          RULE,
          null,
          (text, section) -> RuleReader.readerOf(section).read(text),
          "One or more limits, such as 10/s burst 20, 1000/h");
  static final SettingSpec<Algorithm> ALGORITHM =
      add(
          "algorithm",
          RULE,
          null,
          Words.oneOf(Algorithm.class),
          "sliding-window, token-bucket or leaky-bucket");
  static final SettingSpec<Integer> SLICES =
      add(
          "slices",
          RULE,
          "100",
          number(1, Limit.MAX_SLICES),
          "How finely a sliding window cuts its period");
  static final SettingSpec<List<PathPattern>> PATH =
      add("path", RULE, "all", RuleSyntax::paths, "The paths that the rule applies to, or none");
  static final SettingSpec<List<PathPattern>> EXCLUDE =
      add("exclude", RULE, "none", RuleSyntax::patterns, "Paths that the rule leaves alone");
  static final SettingSpec<Set<String>> METHODS =
      add("methods", RULE, "all", RuleSyntax::methods, "The methods that the rule applies to");
  static final SettingSpec<Condition> WHEN =
      add("when", RULE, null, ConditionSyntax::ofRequest, "The rule applies only when this holds");
  static final SettingSpec<Condition> UNLESS =
      add(
          "unless",
          RULE,
          null,
          ConditionSyntax::ofRequest,
          "The rule does not apply when this holds");
  static final SettingSpec<Keys> KEY =
      add("key", RULE, "ip", RuleSyntax::keys, "Whose allowance a request uses");
  static final SettingSpec<Costs> COST =
      add("cost", RULE, "1", RuleSyntax::costs, "How much of the allowance a request uses");
  static final SettingSpec<Extractor> PLAN =
      add("plan", RULE, null, RuleSyntax::plan, "What chooses among the limit.<plan> settings");
  static final SettingSpec<Extractor> LIMIT_FROM =
      add("limit-from", RULE, null, RuleSyntax::ownLimits, "Where a client's own limits come from");
  static final SettingSpec<Extractor> FINAL_COST =
      add(
          "final-cost",
          RULE,
          null,
          RuleSyntax::finalCost,
          "The true cost, read when the response ends");
  static final SettingSpec<BitSet> REFUND =
      add("refund", RULE, "none", RuleSyntax::statuses, "Statuses whose charge is given back");
  static final SettingSpec<Condition> REFUND_UNLESS =
      add(
          "refund-unless",
          RULE,
          null,
          ConditionSyntax::ofResponse,
          "Keeps a charge that refund would give back");
  static final SettingSpec<Long> LOCKOUT =
      add(
          "lockout",
          RULE,
          "none",
          RuleSyntax::lockout,
          "How long a key that reached the limit stays refused");

  static final SettingSpec<AddressSet> EXEMPT =
      add(
          "exempt",
          INHERITED,
          "none",
          GeneralSyntax::addresses,
          "Addresses and ranges that the rule skips");
  static final SettingSpec<Set<HeaderStyle>> HEADERS =
      add(
          "headers",
          INHERITED,
          "x-ratelimit",
          RuleSyntax::headers,
          "x-ratelimit, ietf-10, both, or none");
  static final SettingSpec<String> MODE =
      add(
          "mode",
          INHERITED,
          "enforce",
          keyword("enforce", "dry-run"),
          "A dry-run counts but refuses nothing");
  static final SettingSpec<OnStoreFailure> ON_STORE_FAILURE =
      add(
          "on-store-failure",
          INHERITED,
          "local",
          Words.oneOf(OnStoreFailure.class),
          "While Redis is away: local, allow or deny");
  static final SettingSpec<Integer> KEYS_PER_ADDRESS =
      add(
          "keys-per-address",
          INHERITED,
          "100",
          RuleSyntax::keysPerAddress,
          "New keys that one public address may bring at a time");
  static final SettingSpec<Integer> REFUSAL_STATUS =
      add("refusal.status", INHERITED, "429", number(400, 599), "A refusal's status");
  static final SettingSpec<String> REFUSAL_BODY =
      add("refusal.body", INHERITED, null, GeneralSyntax::body, "Your own text for a refusal");
  static final SettingSpec<String> REFUSAL_TYPE =
      add(
          "refusal.content-type",
          INHERITED,
          null,
          GeneralSyntax::mediaType,
          "The media type of that text");
  static final SettingSpec<Boolean> ERROR_PAGE =
      add(
          "refusal.error-page",
          INHERITED,
          "false",
          Words::flag,
          "Whether the application's error page words a refusal");

  static final SettingSpec<AddressSet> TRUSTED_PROXIES =
      add(
          "trusted-proxies",
          GENERAL,
          "none",
          GeneralSyntax::addresses,
          "The proxies whose forwarding header is believed");
  static final SettingSpec<String> CLIENT_IP_HEADER =
      add(
          "client-ip-header",
          GENERAL,
          "X-Forwarded-For",
          Words::token,
          "The header in which a proxy names its client");
  static final SettingSpec<Integer> IPV4_PREFIX =
      add(
          "ipv4-prefix",
          GENERAL,
          "32",
          prefix(32),
          "IPv4 clients that share so many bits count as one");
  static final SettingSpec<Integer> IPV6_PREFIX =
      add(
          "ipv6-prefix",
          GENERAL,
          "64",
          prefix(128),
          "IPv6 clients that share so many bits count as one");
  static final SettingSpec<String> RESET_FORMAT =
      add(
          "reset-format",
          GENERAL,
          "epoch",
          keyword("epoch", "seconds"),
          "X-RateLimit-Reset as a time, or as seconds from now");
  static final SettingSpec<Set<String>> CORS_ORIGINS =
      add(
          "cors-origins",
          GENERAL,
          "none",
          GeneralSyntax::origins,
          "Origins whose scripts may read limits and refusals");
  static final SettingSpec<String> PREFLIGHT_LIMIT =
      add(
          "preflight-limit",
          GENERAL,
          "600/min",
          GeneralSyntax::preflightLimit,
          "The CORS preflights that one address may send");
  static final SettingSpec<Boolean> LOG_REFUSALS =
      add("log-refusals", GENERAL, "false", Words::flag, "Whether to log a line for each refusal");
  static final SettingSpec<Integer> MAX_WAITING =
      add(
          "max-waiting",
          GENERAL,
          null,
          number(1, 1_000_000),
          "Requests that leaky buckets may hold at once");
  static final SettingSpec<ZoneId> ZONE =
      add("zone", GENERAL, "UTC", GeneralSyntax::zone, "The time zone of calendar quotas");

  static final SettingSpec<Long> MAX_MEMORY =
      add("max-memory", START_UP, null, GeneralSyntax::memory, "The memory for all counters");
  static final SettingSpec<String> STORE =
      add("store", START_UP, "memory", GeneralSyntax::storeUrl, "Where the counts are kept");
  static final SettingSpec<String> NAMESPACE =
      add(
          "store.namespace",
          START_UP,
          null,
          StoreSettings::checkName,
          "Nodes with one namespace share their counts");
  static final SettingSpec<Long> STORE_TIMEOUT =
      add("store.timeout", START_UP, "100ms", Durations::parseNanos, "The longest wait for Redis");
  static final SettingSpec<ConfigFile> CONFIG =
      add("config", START_UP, null, ConfigFile::named, "The properties file to read");
  static final SettingSpec<String> STAGE =
      add(
          "stage",
          START_UP,
          "all",
          keyword("all", "before-auth", "after-auth"),
          "Which side of authentication a declared filter is on");
  static final SettingSpec<Boolean> JMX =
      add("jmx", START_UP, "true", Words::flag, "Whether to register the MBean");

  private Settings() {}

  public static List<SettingSpec<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  static List<String> names(Predicate<SettingSpec<?>> which) {
    return ALL.stream().filter(which).map(SettingSpec::name).toList();
  }

  private static <T> SettingSpec<T> add(
      String name,
      Level level,
      @Nullable String byDefault,
      Function<String, T> parser,
      String help) {
    return add(name, level, byDefault, (text, _) -> parser.apply(text), help);
  }

  private static <T> SettingSpec<T> add(
      String name,
      Level level,
      @Nullable String byDefault,
      BiFunction<String, Section, T> parser,
      String help) {
    SettingSpec<T> spec = new SettingSpec<>(name, level, byDefault, parser, help);
    ALL.add(spec);
    return spec;
  }

  private static Function<String, Integer> number(int least, int most) {
    return text -> Words.number(text, least, most);
  }

  private static Function<String, Integer> prefix(int bits) {
    return text -> Words.number(text.replaceFirst("^/", ""), 1, bits);
  }

  private static Function<String, String> keyword(String... keywords) {
    return text -> Words.keyword(text, keywords);
  }
}
