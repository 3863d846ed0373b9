package dev.sluice.cli.attach;

import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import javax.management.MBeanServerConnection;
import javax.management.RuntimeMBeanException;
import org.jspecify.annotations.Nullable;

/// The agent that lets the command call a JVM's MBeans, through a Unix socket in a folder that only
/// the JVM's user can enter. The JDK's own local connector would listen on a TCP port instead.
///
/// This class alone is loaded into the application, so it may use no other of Sluice's. A call is
/// one connection: a method of `MBeanServerConnection` and its arguments, and then the result.
public final class Bridge {
  /// The system property that names the folder, once the agent is running.
  static final String FOLDER = "dev.sluice.bridge";

  static final String JAR = "bridge.jar";
  static final String SOCKET = "socket";

  private Bridge() {}

  /// Starts to listen in a folder, until the JVM ends.
  public static void agentmain(String folder) throws IOException {
    List.of("", JAR, SOCKET).forEach(name -> Path.of(folder, name).toFile().deleteOnExit());
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    server.bind(UnixDomainSocketAddress.of(Path.of(folder, SOCKET)));
    Thread.ofPlatform().name("sluice-bridge").daemon().start(() -> serve(server));
    System.setProperty(FOLDER, folder);
  }

  private static void serve(ServerSocketChannel server) {
    try (server) {
      while (true) {
        SocketChannel caller = server.accept();
        Thread.ofPlatform().name("sluice-bridge-call").daemon().start(() -> answer(caller));
      }
    } catch (IOException _) {
      // The next command finds nobody listening, and starts another.
    }
  }

  private static void answer(SocketChannel caller) {
    try (caller) {
      Object[] call = (Object[]) receive(caller);
      send(caller, result((String) call[0], (Class<?>[]) call[1], (Object[]) call[2]));
    } catch (IOException | ReflectiveOperationException _) {
      // The caller has gone, or reports the closed connection itself.
    }
  }

  private static @Nullable Object result(String method, Class<?>[] types, Object[] arguments)
      throws ReflectiveOperationException {
    try {
      return MBeanServerConnection.class
          .getMethod(method, types)
          .invoke(ManagementFactory.getPlatformMBeanServer(), arguments);
    } catch (InvocationTargetException e) {
      // Only the words go back: the command may not have the exception's class.
      return new IllegalStateException(
          e.getCause() instanceof RuntimeMBeanException refusal
              ? refusal.getTargetException().getMessage()
              : String.valueOf(e.getCause()));
    }
  }

  static void send(SocketChannel channel, @Nullable Object message) throws IOException {
    ObjectOutputStream out = new ObjectOutputStream(Channels.newOutputStream(channel));
    out.writeObject(message);
    out.flush();
  }

  static Object receive(SocketChannel channel) throws IOException, ClassNotFoundException {
    ObjectInputStream in = new ObjectInputStream(Channels.newInputStream(channel));
    in.setObjectInputFilter(
        ObjectInputFilter.Config.createFilter("java.lang.*;java.util.*;javax.management.**;!*"));
    return in.readObject();
  }
}
