package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.tools.attach.VirtualMachine;
import dev.sluice.cli.attach.Jvm;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/// These touch only the JVMs that they start.
class LiveCommandTest {
  @TempDir static Path folder;
  private static Shop shop;

  @BeforeAll
  static void start() throws IOException {
    shop = Shop.start(folder, List.of(), "/a", "/b");
  }

  @AfterAll
  static void stop() throws IOException {
    shop.close();
  }

  private static Run statusAmong(UnaryOperator<String> person, Shop... shops) {
    List<Long> pids = Stream.of(shops).map(it -> it.process().pid()).toList();
    CommandLine command = Sluice.commandLine();
    StatusCommand status = command.getSubcommands().get("status").getCommand();
    status.jvms = () -> Jvm.all().stream().filter(it -> pids.contains(it.pid())).toList();
    status.person = person;
    return Run.on(command, "status");
  }

  private static String bridgeOf(Shop of) throws Exception {
    VirtualMachine vm = VirtualMachine.attach("" + of.process().pid());
    try {
      return vm.getSystemProperties().getProperty("dev.sluice.bridge");
    } finally {
      vm.detach();
    }
  }

  private static Run inA(String... arguments) {
    return Run.of(
        Stream.concat(Stream.of(arguments), Stream.of(shop.pid(), "--application=/a")).toArray());
  }

  @Test
  void showsCountsUsageAndABan() throws IOException {
    assertThat(shop.get("/a/")).isEqualTo(200);
    inA("ban", "pages", "127.0.0.1", "1h").text();
    assertThat(shop.get("/a/")).isEqualTo(429);
    assertThat(inA("usage", "pages", "127.0.0.1").text())
        .containsPattern("100/h +1 +99")
        .contains("refused for 3");
    assertThat(statusAmong(null, shop).text())
        .contains("Application /a pages", "Application /b pages", "The store answers")
        .containsPattern("pages +1 +0 +1 ")
        .containsPattern("127.0.0.1 +pages +1");
  }

  @Test
  void saysWhyItCouldNot() {
    assertThat(inA("reset", "pages", "192.0.2.1", "--json").json().get("cleared").asBoolean())
        .isFalse();
    assertThat(inA("reset", "pags", "192.0.2.1").failure(1)).contains("The rules are [pages]");
    assertThat(inA("ban", "pages", "192.0.2.1", "ever").failure(1)).doesNotContain("Exception");
    assertThat(inA("reset", "pages", "#0123abcd").failure(2)).contains("Give the key itself");
    assertThat(Run.of("reset", "pages", "192.0.2.1", shop.pid()).failure(2))
        .contains("--application '/a pages'", "--application '/b pages'");
  }

  @Test
  void leavesAProcessThatIsNoJvmAlone() throws IOException {
    Process cat = new ProcessBuilder("cat").start();
    try {
      assertThat(Run.of("status", "--pid", cat.pid()).failure(1)).contains("is no JVM");
      assertThat(cat.isAlive()).isTrue();
    } finally {
      cat.destroy();
    }
  }

  @Test
  @Tag("slow")
  void asksWhichOfSeveralAndLoadsNothingIntoTheOthers() throws Exception {
    try (Shop second = Shop.start(folder, List.of(), "/second");
        Shop plain = Shop.start(folder, List.of())) {
      assertThat(statusAmong(null, plain).failure(1)).contains("Found no Sluice");
      assertThat(statusAmong(null, shop, second, plain).failure(2))
          .contains("--pid " + shop.process().pid(), "--pid " + second.process().pid())
          .doesNotContain("--pid " + plain.process().pid());
      UnaryOperator<String> person =
          question ->
              question.replaceAll("(?s).*(\\d)\\) --pid " + second.process().pid() + ".*", "$1");
      assertThat(statusAmong(person, shop, second, plain).text()).contains("Application /second");
      assertThat(bridgeOf(plain)).isNull();
    }
  }

  @Test
  @Tag("slow")
  void opensNoPortAndLeavesNothingBehind() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/net/tcp")));
    Path bridge;
    try (Shop own = Shop.start(folder, List.of(), "/own")) {
      Set<String> before = listening(own);
      Run.of("status", own.pid()).text();
      bridge = Path.of(bridgeOf(own));
      Run.of("status", own.pid()).text();
      assertThat(bridgeOf(own)).isEqualTo(bridge.toString());
      assertThat(listening(own)).hasSize(1).isEqualTo(before);
      assertThat(Files.getPosixFilePermissions(bridge))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
    assertThat(bridge).doesNotExist();
  }

  /// The TCP sockets that a process listens on.
  private static Set<String> listening(Shop of) throws IOException {
    Path process = Path.of("/proc/" + of.process().pid());
    List<String> open = new ArrayList<>();
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException _) {
          // It was closed meanwhile.
        }
      }
    }
    Set<String> listening = new HashSet<>();
    for (Path table : List.of(process.resolve("net/tcp"), process.resolve("net/tcp6"))) {
      (Files.exists(table) ? Files.readAllLines(table) : List.<String>of())
          .stream()
              .map(row -> row.strip().split(" +", -1))
              .filter(row -> row[3].equals("0A") && open.contains("socket:[" + row[9] + "]"))
              .forEach(row -> listening.add(row[1]));
    }
    return listening;
  }

  @Test
  @Tag("slow")
  void saysThatAnApplicationsSluiceIsTooOld() throws Exception {
    try (Shop mixed = Shop.start(folder, List.of("-Dold=true"), "/new")) {
      for (String command :
          List.of("status", "usage pages ann", "reset pages ann", "ban pages ann 1h")) {
        assertThat(Run.of((Object[]) (command + " " + mixed.pid()).split(" ")).failure(1))
            .contains("/old pages runs Sluice 0.1", "--application")
            .doesNotContain("Exception");
      }
      assertThat(Run.of("status", mixed.pid(), "--application=/new").text())
          .contains("Application /new pages");
    }
  }

  @Test
  @Tag("slow")
  void logsInAtAHostAndPort() throws Exception {
    Path passwords = Files.writeString(folder.resolve("jmx.password"), "ann right");
    Files.setPosixFilePermissions(passwords, PosixFilePermissions.fromString("rw-------"));
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String option = "-Dcom.sun.management.jmxremote.";
    List<String> options =
        List.of(
            "-Djava.rmi.server.hostname=127.0.0.1",
            option + "host=127.0.0.1",
            option + "port=" + port,
            option + "ssl=false",
            option + "password.file=" + passwords,
            option
                + "access.file="
                + Files.writeString(folder.resolve("jmx.access"), "ann readwrite"));
    String jmx = "--jmx=127.0.0.1:" + port;
    try (Shop remote = Shop.start(folder, options, "/remote")) {
      assertThat(asAnn("right", "status", jmx).text()).contains("Application /remote pages");
      asAnn("right", "ban", "pages", "127.0.0.1", "1h", jmx).text();
      assertThat(remote.get("/remote/")).isEqualTo(429);
      assertThat(asAnn("wrong", "status", jmx).failure(1))
          .contains("Invalid username or password", "SLUICE_JMX_PASSWORD");
      assertThat(bridgeOf(remote)).isNull();
    }
    assertThat(Run.of("status", jmx).failure(1))
        .contains("Cannot use 127.0.0.1:" + port, "Connection refused")
        .doesNotContain("Exception");
  }

  /// Runs the command in a JVM of its own, since the login comes from the environment.
  private static Run asAnn(String password, String... arguments) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            Shop.JAVA, "-cp", System.getProperty("java.class.path"), Sluice.class.getName());
    command.command().addAll(List.of(arguments));
    command.environment().put("SLUICE_JMX_USER", "ann");
    command.environment().put("SLUICE_JMX_PASSWORD", password);
    Process process = command.start();
    String out = process.inputReader().readAllAsString();
    String err = process.errorReader().readAllAsString();
    return new Run(process.waitFor(), out, err);
  }

  @Test
  @Tag("slow")
  void usesAJmxUrlWhereAgentsAreForbidden() throws Exception {
    try (Shop strict =
        Shop.start(
            folder,
            List.of("-XX:-EnableDynamicAgentLoading", "-Djava.rmi.server.hostname=127.0.0.1"),
            "/strict")) {
      assertThat(Run.of("status", strict.pid()).failure(1)).contains("use --jmx");
      VirtualMachine vm = VirtualMachine.attach("" + strict.process().pid());
      String jmx = "--jmx=" + vm.startLocalManagementAgent();
      vm.detach();
      Run.of("ban", "pages", "127.0.0.1", "1h", jmx).text();
      assertThat(strict.get("/strict/")).isEqualTo(429);
    }
  }
}
