package dev.sluice.internal.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds a setting's proper name, and what to say about a name that is not one. */
final class NameAdvice {
  static final List<String> OF_RULES = Settings.names(SettingSpec::isOfRules);
  static final List<String> UNPREFIXED = Settings.names(_ -> true);
  private static final List<String> GENERAL = Settings.names(spec -> !spec.isOfRules());

  private static final Map<String, String> ELSEWHERE =
      Map.of(
          "burst", "write it in the limit, as in limit = 10/s burst 20",
          "dryrun", "write mode = dry-run",
          "whitelist", "write exempt",
          "allowlist", "write exempt",
          "store.password", "write it in the URL, as in store = redis://:password@host");

  private NameAdvice() {}

  /** The proper spelling of a name among some, or null. */
  static @Nullable String proper(String written, List<String> names) {
    int dot = written.indexOf('.');
    if (dot > 0 && Words.fold(written.substring(0, dot)).equals("limit")) {
      String plan = written.substring(dot + 1).strip().toLowerCase(Locale.ROOT);
      return plan.isEmpty() ? null : Section.PLAN_PREFIX + plan;
    }
    String folded = Words.fold(written);
    return names.stream().filter(name -> Words.fold(name).equals(folded)).findFirst().orElse(null);
  }

  /** Advice on an unknown name, given the values written beside it by their folded names. */
  static String advice(String written, List<String> names, Map<String, String> beside) {
    if (proper(written, GENERAL) != null) {
      return "this setting is not a rule's; write it with no prefix, as "
          + proper(written, GENERAL);
    }
    String elsewhere = ELSEWHERE.get(Words.fold(written));
    if (elsewhere != null) {
      return "no such setting; " + elsewhere;
    }
    String moved = fromAnotherFilter(Words.fold(written), beside);
    if (moved != null) {
      return moved;
    }
    int dot = written.indexOf('.');
    if (dot > 0
        && proper(written.substring(dot + 1), OF_RULES) != null
        && names.equals(UNPREFIXED)) {
      return "no such setting; did you mean rule." + written + "?";
    }
    String guess = Words.didYouMean(written, names);
    return "no such setting; "
        + (guess.isEmpty() ? "write one of " + String.join(", ", names) : guess.strip());
  }

  private static @Nullable String fromAnotherFilter(String name, Map<String, String> beside) {
    String value = beside.getOrDefault(name, "");
    String tomcat =
        switch (name) {
          case "bucketrequests", "bucketduration" ->
              "write limit = "
                  + beside.getOrDefault("bucketrequests", "300")
                  + "/"
                  + beside.getOrDefault("bucketduration", "60")
                  + "s";
          case "enforce" ->
              "write mode = " + (value.equalsIgnoreCase("false") ? "dry-run" : "enforce");
          case "statuscode" -> "write refusal.status = " + value;
          case "statusmessage" -> "write refusal.body = " + value;
          case "exposeheaders" ->
              "write headers = " + (value.equalsIgnoreCase("false") ? "none" : "ietf-10");
          case "policyname" -> "name the rule instead: write rule." + value + ".limit";
          case "ratelimitclassname" ->
              "write algorithm = sliding-window, token-bucket or leaky-bucket";
          default -> null;
        };
    if (tomcat != null) {
      return "this is a setting of Tomcat's RateLimitFilter; " + tomcat;
    }
    String jetty =
        switch (name) {
          case "maxrequestspersec" -> "write limit = " + value + "/s";
          case "delayms", "maxwaitms", "throttlems" ->
              "Sluice refuses at once; to slow clients down instead, write algorithm = leaky-bucket";
          case "throttledrequests" ->
              "write max-waiting = " + value + ", with algorithm = leaky-bucket";
          case "ipwhitelist" -> "write exempt = " + value;
          case "toomanycode" -> "write refusal.status = " + value;
          case "insertheaders" ->
              "write headers = " + (value.equalsIgnoreCase("false") ? "none" : "x-ratelimit");
          case "enabled" ->
              "write mode = " + (value.equalsIgnoreCase("false") ? "dry-run" : "enforce");
          case "remoteport" -> "write key = ip; a port would give each connection a new allowance";
          case "maxidletrackerms" ->
              "leave it out: keys are dropped as they recover, and max-memory caps them";
          case "maxrequestms" -> "leave it out: Sluice does not time requests out";
          default -> null;
        };
    return jetty == null ? null : "this is a setting of Jetty's DoSFilter; " + jetty;
  }
}
