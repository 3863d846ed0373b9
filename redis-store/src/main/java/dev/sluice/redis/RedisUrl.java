package dev.sluice.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A store's URL, taken apart. No error repeats any of it: in a URL that is wrong, any part may be a
 * piece of the password.
 *
 * @param master the name by which the Sentinels know the master; empty without Sentinel
 */
record RedisUrl(
    Mode mode,
    boolean tls,
    RedisLogin login,
    List<Server> hosts,
    String master,
    int database,
    RedisLogin sentinelLogin,
    @Nullable String caFile) {

  enum Mode {
    STANDALONE,
    SENTINEL,
    CLUSTER,
    SOCKET
  }

  /** A host and port, or the path of a Unix socket and 0. */
  record Server(String host, int port) {}

  private static final Pattern FORM =
      Pattern.compile(
          "(?i)redis(?<tls>s)?(?:-(?<mode>sentinel|cluster|socket))?://(?:(?<login>[^?]*)@)?"
              + "(?<hosts>[^/?@]*)/?(?<path>[^?@]*?)/?(?:\\?(?<query>[^@]*))?");
  private static final Pattern HOST =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)])(?::(\\d{1,5}))?");

  static RedisUrl parse(String url) {
    Matcher form = FORM.matcher(url);
    require(
        form.matches(),
        "write redis://user:password@host:port; in a password, write ? as %3F and @ as %40");
    String modeName = Objects.requireNonNullElse(form.group("mode"), "standalone");
    Mode mode = Mode.valueOf(modeName.toUpperCase(Locale.ROOT));
    boolean tls = form.group("tls") != null;
    Map<String, String> options = options(form.group("query"));
    String path = form.group("path");
    List<Server> hosts;
    if (mode == Mode.SOCKET) {
      require(
          form.group("hosts").isEmpty() && !path.isEmpty() && !tls,
          "write a socket's whole path, as in redis-socket:///run/redis/redis.sock");
      hosts = List.of(new Server("/" + decode(path), 0));
      path = Objects.requireNonNullElse(options.remove("database"), "");
    } else {
      hosts = hosts(form.group("hosts"), mode);
    }
    String master = "";
    if (mode == Mode.SENTINEL) {
      String[] parts = path.split("/", 2);
      master = decode(parts[0]);
      require(!master.isEmpty(), "name the master, as in redis-sentinel://host:26379/mymaster");
      path = parts.length > 1 ? parts[1] : "";
    }
    require(path.matches("\\d{0,9}"), "the database is a number, as in redis://host:6379/2");
    int database = path.isEmpty() ? 0 : Integer.parseInt(path);
    require(mode != Mode.CLUSTER || database == 0, "a cluster has one database; leave it out");

    String caFile = tls ? options.remove("ca-file") : null;
    RedisLogin sentinelLogin =
        mode == Mode.SENTINEL
            ? new RedisLogin(options.remove("sentinel-user"), options.remove("sentinel-password"))
            : RedisLogin.NONE;
    require(
        options.isEmpty(),
        "the only options are ca-file (with rediss), sentinel-user and sentinel-password"
            + " (with Sentinel), and database (with a socket)");
    RedisLogin login = login(form.group("login"));
    return new RedisUrl(mode, tls, login, hosts, master, database, sentinelLogin, caFile);
  }

  private static List<Server> hosts(String text, Mode mode) {
    List<Server> hosts = new ArrayList<>();
    for (String entry : text.split(",", -1)) {
      Matcher host = HOST.matcher(entry.strip());
      require(host.matches(), "write each server as host or host:port, and IPv6 as [::1]:6379");
      int usual = mode == Mode.SENTINEL ? 26379 : 6379;
      int port = host.group(3) == null ? usual : Integer.parseInt(host.group(3));
      require(port >= 1 && port <= 65_535, "a port is from 1 to 65535");
      hosts.add(new Server(host.group(host.group(1) != null ? 1 : 2), port));
    }
    require(
        mode != Mode.STANDALONE || hosts.size() == 1,
        "several servers need redis-sentinel:// or redis-cluster://");
    return List.copyOf(hosts);
  }

  private static RedisLogin login(@Nullable String text) {
    if (text == null) {
      return RedisLogin.NONE;
    }
    int colon = text.indexOf(':');
    String user = colon > 0 ? decode(text.substring(0, colon)) : null;
    String password = decode(text.substring(colon + 1));
    return new RedisLogin(user, user == null && password.isEmpty() ? null : password);
  }

  private static Map<String, String> options(@Nullable String query) {
    Map<String, String> options = new HashMap<>();
    if (query != null && !query.isEmpty()) {
      for (String option : query.split("&", -1)) {
        String[] parts = option.split("=", 2);
        require(parts.length == 2, "write each option as name=value");
        options.put(parts[0].toLowerCase(Locale.ROOT), decode(parts[1]));
      }
    }
    return options;
  }

  private static String decode(String text) {
    require(!text.matches("(?s).*%(?!\\p{XDigit}{2}).*"), "write a percent sign as %25");
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static void require(boolean condition, String advice) {
    if (!condition) {
      throw new IllegalArgumentException(advice);
    }
  }
}
