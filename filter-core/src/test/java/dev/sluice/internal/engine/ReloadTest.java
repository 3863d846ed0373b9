package dev.sluice.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.internal.config.ConfigFile;
import dev.sluice.internal.config.Configurations;
import dev.sluice.internal.config.Sources;
import dev.sluice.internal.monitor.Log;
import dev.sluice.spi.DeclaredRule;
import dev.sluice.spi.Deployment;
import dev.sluice.spi.Engine;
import dev.sluice.spi.Stage;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReloadTest extends EngineFixture {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("sluice.properties");
  }

  private void startWith(String text) throws IOException {
    Files.writeString(file(), text);
    start("config = " + file());
  }

  private String reload(String text) throws IOException {
    Path next = Files.writeString(folder.resolve("next"), text);
    Files.move(next, file(), StandardCopyOption.ATOMIC_MOVE);
    return engine.management().reload();
  }

  @Test
  void aLoweredLimitAppliesToTheUsageSoFar() throws Exception {
    startWith("limit = 5/min");
    for (int second = 0; second <= 40; second += 10) {
      now.set(TimeUnit.SECONDS.toNanos(second));
      call("/x");
    }
    assertThat(reload("limit = 2/min")).isEqualTo("reloaded");
    now.set(TimeUnit.SECONDS.toNanos(45));
    assertThat(call("/x").received)
        .containsEntry("X-RateLimit-Remaining", "0")
        .containsEntry("Retry-After", "45");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "limit = 5/mni", "zone = UTC"})
  void aBrokenFileLeavesTheLastGoodRules(String broken) throws Exception {
    startWith("limit = 5/min");
    assertThat(reload(broken)).contains("the last good rules stay in force");
    assertThat(call("/x").remaining()).isEqualTo("4");
  }

  @Test
  void aFileThatInlineSettingsKeepFromBeingReadIsPointedOut() throws Exception {
    Files.writeString(file(), "limit = 1/min");
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      Deployment host =
          new Configurations.TestDeployment(Map.of("limit", "9/min"), new HashMap<>(), loader);
      engine = Engine.start(host, code.build());
    }
    assertThat(logged("set config = classpath:sluice.properties")).hasSize(1);
  }

  @Test
  void aFileOnDiskIsReadPastTheContainersCache() throws Exception {
    URL stale = Files.writeString(folder.resolve("cached"), "old").toUri().toURL();
    URLStreamHandler cache =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) throws IOException {
            return stale.openConnection();
          }
        };
    URL url = new URL(null, Files.writeString(file(), "new").toUri().toString(), cache);
    assertThat(new ConfigFile("classpath:x", url).read()).asString(UTF_8).isEqualTo("new");
  }

  @Test
  void aChangedStoreSettingNeedsARestart() throws Exception {
    startWith("limit = 5/min");
    assertThat(reload("limit = 5/min\nstore.timeout = 1s\nstore.namespace = n"))
        .contains("store.namespace, store.timeout needs a restart");
  }

  @Test
  void aSettingThatNeedsARestartSaysSoAndTheRestApplies() throws Exception {
    startWith("limit = 5/min");
    assertThat(reload("limit = 9/min\nmax-memory = 1MB")).contains("max-memory needs a restart");
    assertThat(call("/x").remaining()).isEqualTo("8");
  }

  @Test
  void aRuleThatAnAnnotationNamesCannotBeRemoved() throws Exception {
    startWith("limit = 5/min\nrule.search.path = none\nrule.search.limit = 1/s");
    engine.declare(new DeclaredRule("search", "Shop.search()", Map.of()));
    assertThat(reload("limit = 5/min")).contains("Shop.search(): no rule is named search");
  }

  @Test
  void aRequestKeepsItsConfigurationBetweenStages() throws Exception {
    startWith("rule.a.limit = 9/min\nrule.b.limit = 5/min\nrule.b.key = user");
    Call call = new Call("/x").through(engine, Stage.BEFORE_AUTH);
    reload("rule.a.limit = 9/min\nrule.b.limit = 2/min\nrule.b.key = user");
    assertThat(call.through(engine, Stage.AFTER_AUTH).received)
        .containsEntry("X-RateLimit-Limit", "5");
  }

  @Test
  void aThousandReloadsUnderLoadLoseNoCountAndFailNoRequest() throws Exception {
    startWith("limit = 1000000000/h");
    AtomicBoolean done = new AtomicBoolean();
    Callable<Long> client =
        () -> {
          long sent = 0;
          for (; !done.get() || sent == 0; sent++) {
            assertThat(call("/x").status()).isEqualTo(200);
          }
          return sent;
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    List<Future<Long>> clients = List.of(threads.submit(client), threads.submit(client));
    for (int i = 999; i >= 0; i--) {
      assertThat(reload("limit = " + (1_000_000_000 - i) + "/h")).isEqualTo("reloaded");
    }
    done.set(true);
    long sent = clients.get(0).get() + clients.get(1).get();
    threads.shutdown();
    assertThat(bean().getRules().get(0).allowed()).isEqualTo(sent);
    assertThat(bean().look("default", "203.0.113.7"))
        .isEqualTo("default: " + (1_000_000_000 - sent) + " of 1000000000 left");
  }

  @Test
  void aChangeAppliesOnceItHasStoodStillAndAFaultIsLoggedOnce() throws Exception {
    // As Kubernetes mounts it: a link to a file in a linked folder, which it swaps.
    Files.writeString(Files.createDirectory(folder.resolve("v1")).resolve("f"), "one");
    Files.writeString(Files.createDirectory(folder.resolve("v2")).resolve("f"), "tw");
    Files.createSymbolicLink(folder.resolve("..data"), Path.of("v1"));
    Files.createSymbolicLink(file(), Path.of("..data/f"));
    ConfigFile watched =
        new Sources(Configurations.deployment(Map.of("config", file().toString())), code.build())
            .file();
    List<String> applied = new ArrayList<>();
    FileWatcher watcher =
        new FileWatcher(
            watched,
            watched.read(),
            bytes -> "" + applied.add(new String(bytes, UTF_8)),
            new Log(System.getLogger("dev.sluice"), "test", now::get));

    watcher.poll();
    Files.move(
        Files.createSymbolicLink(folder.resolve("..next"), Path.of("v2")),
        folder.resolve("..data"),
        StandardCopyOption.ATOMIC_MOVE);
    watcher.poll();
    Files.writeString(file(), "two");
    watcher.poll();
    assertThat(applied).isEmpty();
    watcher.poll();
    watcher.poll();
    assertThat(applied).containsExactly("two");

    Files.delete(file());
    IntStream.range(0, 5).forEach(i -> watcher.poll());
    assertThat(logged("cannot be read")).hasSize(1);
  }
}
