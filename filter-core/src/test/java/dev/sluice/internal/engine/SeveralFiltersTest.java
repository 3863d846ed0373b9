package dev.sluice.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.RateLimitConfig;
import dev.sluice.internal.config.Configurations;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeveralFiltersTest {
  @TempDir Path folder;

  private final Map<String, Object> application = new HashMap<>();
  private final List<Engine> engines = new ArrayList<>();

  private Engine start(Map<String, String> settings, RateLimitConfig.Builder code) {
    Engine engine = Engine.start(Configurations.deployment(settings, application), code.build());
    engines.add(engine);
    return engine;
  }

  private Engine start(Path file, String stage) {
    return start(Map.of("config", file.toString(), "stage", stage), RateLimitConfig.builder());
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private Call send(Call call) {
    engines.forEach(engine -> call.through(engine, engine.stage()));
    return call;
  }

  @AfterEach
  void stop() {
    engines.forEach(Engine::close);
  }

  @Test
  void aStageWithNoPartnerAppliesAllItsRules() throws IOException {
    Path file = write("a", "limit = 5/h\nkey = user");
    Engine first = start(file, "before-auth");
    start(write("b", "rule.other.limit = 9/h"), "after-auth");
    assertThat(send(new Call("/")).remaining()).isEqualTo("4");
    Engine partner = start(file, "after-auth");
    assertThat(List.of(first.stage(), partner.stage()))
        .containsExactly(Stage.BEFORE_AUTH, Stage.AFTER_AUTH);
  }

  @Test
  void filtersThatReadOneSourceShareAnEngineUntilTheLastStops() throws Exception {
    Path file = write("a", "limit = 5/h");
    Engine first = start(file, "before-auth");
    Engine second = start(file, "after-auth");
    assertThat(second.management()).isSameAs(first.management());
    first.close();
    first.close();
    write("a", "limit = 3/h");
    assertThat(second.management().reload()).isEqualTo("reloaded");
    assertThat(new Call("/").through(second).remaining()).isEqualTo("2");
  }

  @Test
  void oneRuleInTwoSpellingsIsOneCountButTwoCostFunctionsAreTwoRules() {
    start(Map.of("rule.r.limit", "9/h", "rule.r.lockout", "30m"), RateLimitConfig.builder());
    start(Map.of("rule.r.limit", "9/60min", "rule.r.lockout", "30min"), RateLimitConfig.builder());
    engines.forEach(engine -> new Call("/").through(engine));
    assertThat(send(new Call("/")).remaining()).isEqualTo("6");
    start(Map.of(), RateLimitConfig.builder().rule("c", r -> r.limit("5/h").cost(_ -> 1)));
    start(Map.of(), RateLimitConfig.builder().rule("c", r -> r.limit("5/h").cost(_ -> 4)));
    assertThat(send(new Call("/")).remaining()).isEqualTo("1");
  }

  @Test
  void aFilterWithOtherRulesIsNoPartner() {
    start(
        Map.of("stage", "before-auth", "rule.u.limit", "5/h", "rule.u.key", "user"),
        RateLimitConfig.builder());
    start(Map.of("rule.other.limit", "99/h"), RateLimitConfig.builder());
    assertThat(send(new Call("/")).remaining()).isEqualTo("4");
  }

  @Test
  void aReloadCannotChangeASharedRuleThatAnotherFilterOverrides() throws IOException {
    Path file = write("a", "limit = 5/h");
    start(Map.of("config", file.toString(), "limit", "5/h"), RateLimitConfig.builder());
    Engine second = start(file, "all");
    write("a", "limit = 1/h");
    assertThat(second.management().reload()).contains("give it another name");
  }

  @Test
  void aReloadCannotMakeASharedRuleDiffer() throws IOException {
    start(write("a", "limit = 5/h"), "all");
    Engine second = start(write("b", "limit = 5/h"), "all");
    write("b", "limit = 2/h");
    assertThat(second.management().reload()).contains("last good rules", "give it another name");
    write("b", "rule.tight.limit = 2/h");
    assertThat(second.management().reload()).isEqualTo("reloaded");
    assertThat(send(new Call("/")).remaining()).isEqualTo("1");
  }

  @Test
  void filtersThatReadOneFileReloadInTurnAndChargeOnce() throws IOException {
    Engine first = start(write("a", "limit = 5/h"), "all");
    Engine second = start(folder.resolve("a"), "all");
    write("a", "limit = 3/h");
    assertThat(first.management().reload()).isEqualTo("reloaded");
    assertThat(send(new Call("/")).remaining()).isEqualTo("2");
    assertThat(second.management().reload()).isEqualTo("reloaded");
    assertThat(send(new Call("/")).remaining()).isEqualTo("1");
  }

  @Test
  void rulesOfOneNameWithDifferentFunctionsBothApply() {
    start(
        Map.of(), RateLimitConfig.builder().rule("r", r -> r.limit("1/h").key(q -> q.header("A"))));
    start(
        Map.of(), RateLimitConfig.builder().rule("r", r -> r.limit("1/h").key(q -> q.header("B"))));
    assertThat(send(new Call("/").with("A", "1").with("B", "same")).status()).isEqualTo(200);
    assertThat(send(new Call("/").with("A", "2").with("B", "same")).status()).isEqualTo(429);
  }
}
