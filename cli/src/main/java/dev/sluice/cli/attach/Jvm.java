package dev.sluice.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.sluice.jmx.RateLimitsMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.management.MBeanServerConnection;

/// A JVM on this machine.
///
/// @param name its main class or jar, without the arguments, which may hold a password
public record Jvm(long pid, String name) {
  private static final int PATIENCE_SECONDS = 15;

  /// The other JVMs that this user can see. Listing them touches none.
  public static List<Jvm> all() {
    return VirtualMachine.list().stream()
        .map(it -> new Jvm(Long.parseLong(it.id()), it.displayName().split(" ", 2)[0]))
        .filter(it -> it.pid != ProcessHandle.current().pid())
        .sorted(Comparator.comparingLong(Jvm::pid))
        .toList();
  }

  /// The JVM of a process.
  ///
  /// @throws IllegalArgumentException if there is none
  public static Jvm of(long pid) {
    // Attaching sends a signal, which would end some other programs.
    boolean isJava =
        ProcessHandle.of(pid)
            .flatMap(process -> process.info().command())
            .filter(command -> command.matches(".*[/\\\\]java(\\.exe)?"))
            .isPresent();
    if (!isJava && all().stream().noneMatch(it -> it.pid == pid)) {
      throw new IllegalArgumentException(
          "Process " + pid + " is no JVM of this user's. Run this as the application's user.");
    }
    return new Jvm(pid, "");
  }

  /// Whether it has loaded Sluice's MBean. Asking loads nothing into it.
  ///
  /// @throws IOException if it does not answer
  public boolean hasSluice() throws IOException, InterruptedException {
    String bean = RateLimitsMXBean.class.getName();
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process asking =
        new ProcessBuilder(jcmd.toString(), "" + pid, "VM.class_hierarchy", bean)
            .redirectErrorStream(true)
            .start();
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(asking::destroy);
    String answer = new String(asking.getInputStream().readAllBytes(), UTF_8);
    if (asking.waitFor() != 0) {
      String why = answer.lines().skip(1).findFirst().orElse("no answer came in time");
      throw new IOException("Process " + pid + " cannot be attached to: " + why);
    }
    return answer.contains(bean);
  }

  /// Its MBeans. The first call for a JVM loads the [Bridge] into it.
  public MBeanServerConnection connect() throws IOException {
    Path socket = bridge();
    InvocationHandler forward =
        (_, method, arguments) -> {
          try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Bridge.send(
                channel, new Object[] {method.getName(), method.getParameterTypes(), arguments});
            Object result = Bridge.receive(channel);
            if (result instanceof IllegalStateException refusal) {
              throw refusal;
            }
            return result;
          }
        };
    return (MBeanServerConnection)
        Proxy.newProxyInstance(
            Jvm.class.getClassLoader(), new Class<?>[] {MBeanServerConnection.class}, forward);
  }

  private Path bridge() throws IOException {
    try {
      VirtualMachine vm = VirtualMachine.attach("" + pid);
      try {
        String known = vm.getSystemProperties().getProperty(Bridge.FOLDER);
        return known != null && isListening(fromHere(known).resolve(Bridge.SOCKET))
            ? fromHere(known).resolve(Bridge.SOCKET)
            : load(vm);
      } finally {
        vm.detach();
      }
    } catch (AttachNotSupportedException | AgentLoadException | AgentInitializationException e) {
      throw new IllegalStateException(
          "Process %s did not let the command in (%s). Run this as its user, or use --jmx."
              .formatted(pid, e.getMessage()),
          e);
    }
  }

  private static boolean isListening(Path socket) {
    try (SocketChannel _ = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /// A path of the JVM's. On Linux it may have a `/tmp` of its own, as systemd gives Tomcat.
  private Path fromHere(String path) {
    Path root = Path.of("/proc", "" + pid, "root");
    return Files.isDirectory(root) ? Path.of(root.toString(), path) : Path.of(path);
  }

  private Path load(VirtualMachine vm)
      throws IOException, AgentLoadException, AgentInitializationException {
    String java = vm.getSystemProperties().getProperty("java.specification.version");
    if (Double.parseDouble(java) < 25) {
      throw new IllegalStateException(
          "Process %s runs Java %s, so its Sluice is 0.1, and this command needs 0.2. Upgrade it, or use a JMX console."
              .formatted(pid, java));
    }
    // A socket's path must be short, which the JVM's own temporary folder may not be.
    String tmp =
        Files.isDirectory(fromHere("/tmp")) ? "/tmp" : System.getProperty("java.io.tmpdir");
    Path folder = Files.createTempDirectory(fromHere(tmp), "sluice");
    Path theirs = Path.of(tmp).resolve(folder.getFileName());
    try {
      writeAgent(folder.resolve(Bridge.JAR));
      vm.loadAgent(theirs.resolve(Bridge.JAR).toString(), theirs.toString());
    } finally {
      if (!Files.exists(folder.resolve(Bridge.SOCKET))) {
        Files.deleteIfExists(folder.resolve(Bridge.JAR));
        Files.delete(folder);
      }
    }
    return folder.resolve(Bridge.SOCKET);
  }

  /// An agent's jar joins the class path, where this one's copy of Sluice must not be.
  private static void writeAgent(Path jar) throws IOException {
    String entry = Bridge.class.getName().replace('.', '/') + ".class";
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Agent-Class", Bridge.class.getName());
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), manifest);
        InputStream code = requireNonNull(Bridge.class.getResourceAsStream("/" + entry))) {
      out.putNextEntry(new JarEntry(entry));
      code.transferTo(out);
    }
  }
}
