package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.RateLimitConfig;
import dev.sluice.spi.Engine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CheckAndExplainTest {
  @TempDir Path folder;

  private Path write(String name, String content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), content);
  }

  private Path webXml(String content) throws IOException {
    return write(
        "WEB-INF/web.xml",
        "<web-app xmlns='https://jakarta.ee/xml/ns/jakartaee'>" + content + "</web-app>");
  }

  private static String filter(String name, String setting, String value, String pattern) {
    return """
    <filter><filter-name>%1$s</filter-name>
      <filter-class> dev.sluice.servlet.RateLimitFilter </filter-class>
      <init-param><param-name>%2$s</param-name><param-value>%3$s</param-value></init-param>
    </filter>
    <filter-mapping><filter-name>%1$s</filter-name><url-pattern>%4$s</url-pattern></filter-mapping>
    """
        .formatted(name, setting, value, pattern);
  }

  @Test
  void checkGivesTheFaultsInTheWordsOfStartUp() throws IOException {
    Path file = write("a.properties", "limt = 1/s\nrule.a.limit = 5/fortnight\nstore = mongo://a");
    Throwable startUp =
        catchThrowable(
            () -> Engine.start(Declaration.in(file).getFirst(), RateLimitConfig.builder().build()));
    Run check = Run.of("check", file);
    assertThat(check.exit()).isOne();
    assertThat(check.out().strip()).isEqualTo(startUp.getMessage()).hasLineCount(5);
    assertThat(Run.of("check", file, "--json").out()).startsWith("{\"ok\": false, \"faults\": [\"");
  }

  @Test
  void onlyAValveMayLimitTheContainersLogin() throws IOException {
    Path file = write("a.properties", "path = /j_security_check\nlimit = 5/min");
    assertThat(Run.of("check", file).out()).contains("before any filter");
    assertThat(Run.of("check", file, "--valve").text()).contains("has no faults");
  }

  @Test
  void theFileInTheZipHasNoFaultWithItsExamplesOffOrOn() throws IOException {
    Path shipped = Path.of("../distribution/src/zip/sluice.properties");
    assertThat(Run.of("check", shipped).text()).contains("has no faults", "rule default: 300/min");
    Path on = write("on.properties", Files.readString(shipped).replaceAll("(?m)^#(?=\\w)", ""));
    assertThat(Run.of("check", on).text()).contains("has no faults", "rule login", "rule api");
  }

  @Test
  void checkListsTheRulesWithoutTheRedisJarOrThePassword() throws IOException {
    Path file =
        write(
            "a.properties",
            "limit = 9/min\npath = /api/**, *.do\nstore = redis://:hunter2@localhost\nstore.namespace = a");
    assertThat(Run.of("check", file).text())
        .contains("rule default: 9/min")
        .doesNotContain("hunter2");
    assertThat(Run.of("check", file, "--json").json().at("/rules/0/paths").toString())
        .isEqualTo("[\"/api/*\",\"*.do\"]");
  }

  @Test
  void checkReadsAWebXmlAndTheFilesThatItMeans() throws IOException {
    assertThat(Run.of("check", webXml("")).out()).contains("declares no");
    write("WEB-INF/sluice.properties", "limit = 1/min");
    write("WEB-INF/classes/more.properties", "limit = 2/min");
    assertThat(Run.of("check", webXml("")).text()).contains("1/min");
    Path two =
        webXml(
            filter("a", "config", "classpath:more.properties", "/*")
                + filter("b", "limit", "3/min", "/*"));
    assertThat(Run.of("check", two).text()).contains("rule default: 2/min", "rule b: 3/min");
    assertThat(Run.of("check", webXml(filter("a", "limit", "fast", "/*"))).out())
        .contains("init-param of filter a");
    String unmapped = filter("a", "limit", "1/s", "/*").replaceAll("<filter-mapping.*", "");
    assertThat(Run.of("check", webXml(unmapped)).out()).contains("has no mapping");
    assertThat(Run.of("check", webXml("<filter>")).out()).contains("web.xml line 1");
  }

  @Test
  void aWebXmlCannotPullInAnotherFile() throws IOException {
    Path other = write("other.txt", "7/min");
    Path file =
        write(
            "WEB-INF/web.xml",
            "<!DOCTYPE web-app [<!ENTITY x SYSTEM '%s'>]><web-app>%s</web-app>"
                .formatted(other.toUri(), filter("a", "limit", "&x;", "/*")));
    assertThat(Run.of("check", file).out()).contains("is wrong").doesNotContain("7/min");
  }

  @Test
  void explainTellsOfEachRuleWhyItAppliesOrNot() throws IOException {
    Path file =
        write(
            "a.properties",
            """
            trusted-proxies = 10.0.0.1
            rule.api.path = /api/*
            rule.api.key = user
            rule.api.limit = 5/min
            rule.api.plan = role:pro
            rule.api.limit.pro = 50/min
            rule.login.path = /login
            rule.login.limit = 1/min
            rule.bots.when = header:User-Agent is *Bot*
            rule.bots.limit = 1/min
            """);
    assertThat(Run.of("explain", file, "get", "/api//a?b", "--user=ann", "--role=pro").text())
        .startsWith("GET /api/a from client 203.0.113.1")
        .containsPattern("api +yes +it is for /api/\\*; limit 50/min.*key user ann; cost 1")
        .containsPattern("login +no +it is only for /login")
        .containsPattern("bots +no +its when does not hold");
    JsonNode proxied =
        Run.of(
                "explain",
                file,
                "GET",
                "/",
                "--json",
                "--address=10.0.0.1",
                "--header=x-forwarded-for: 192.0.2.9",
                "--header=User-Agent: a Bot")
            .json();
    assertThat(proxied.get("client").asString()).isEqualTo("192.0.2.9");
    assertThat(proxied.at("/rules/2/applies").asBoolean()).isTrue();
    assertThat(Run.of("explain", file, "GET", "/", "--address=me").failure(2))
        .contains("IP address");
  }

  @Test
  void explainKeepsToOneFilterAndItsMapping() throws IOException {
    Path file = webXml(filter("a", "limit", "1/s", "/api/*") + filter("b", "limit", "2/s", "*.do"));
    assertThat(Run.of("explain", file, "GET", "/api").failure(2)).contains("--filter: [a, b]");
    assertThat(Run.of("explain", file, "GET", "/api", "--filter=a").text()).contains("yes");
    assertThat(Run.of("explain", file, "GET", "/apix", "--filter=a").text())
        .contains("does not see");
    assertThat(Run.of("explain", file, "GET", "/x.do", "--filter=b").text()).contains("yes");
  }

  @Test
  void hasHelpCompletionAndTheUsualExitCodes() {
    assertThat(Run.of("replay", "--help").text()).contains("--context-path", "--json");
    assertThat(Run.of("generate-completion").text()).contains("_picocli_sluice_replay");
    assertThat(Run.of().failure(2)).contains("Usage: sluice");
    assertThat(Run.of("check", folder.resolve("none")).failure(1)).contains("no such file");
  }
}
