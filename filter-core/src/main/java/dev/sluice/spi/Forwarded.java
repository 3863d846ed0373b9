package dev.sluice.spi;

import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A request as it arrived, before its address was replaced by the leftmost entry of a forwarding
/// header. Spring's `ForwardedHeaderFilter` and Jetty's `ForwardedRequestCustomizer` do that, and a
/// client can write that entry.
///
/// @param peer the address at the other end of the connection
/// @param headerLines all lines of a header, those that were hidden too
public record Forwarded(@Nullable String peer, Function<String, List<String>> headerLines) {
  // Jetty hides its classes from a web application, so they are reached by reflection. The values
  // are the JDK's types, which keep no application's class loader alive.
  private static final ClassValue<List<Method>> WAY_TO_JETTYS_SOCKET =
      new ClassValue<>() {
        @Override
        protected List<Method> computeValue(Class<?> request) {
          return request.getName().startsWith("org.eclipse.jetty.")
              ? getters(
                  request,
                  "getRequest",
                  "getConnectionMetaData",
                  "getConnection",
                  "getEndPoint",
                  "getRemoteSocketAddress")
              : List.of();
        }
      };

  /// Whether a servlet request's wrapper is the one that Spring's `ForwardedHeaderFilter` adds.
  public static boolean isSpringsWrapper(Object wrapper) {
    return wrapper
        .getClass()
        .getName()
        .startsWith("org.springframework.web.filter.ForwardedHeaderFilter");
  }

  /// What arrived, if this is Jetty's own servlet request and the peer that it reports is not its
  /// socket's.
  public static @Nullable Forwarded onJetty(
      Object request,
      Supplier<@Nullable String> reportedPeer,
      Function<String, List<String>> headerLines) {
    List<Method> getters = WAY_TO_JETTYS_SOCKET.get(request.getClass());
    if (getters.isEmpty()
        || (headerLines.apply("X-Forwarded-For").isEmpty()
            && headerLines.apply("Forwarded").isEmpty())) {
      return null;
    }
    Object found = request;
    try {
      for (Method getter : getters) {
        found = getter.invoke(found);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Jetty did not tell the connection's address", e);
    }
    String peer = found instanceof InetSocketAddress ip ? ip.getAddress().getHostAddress() : "";
    String reported = reportedPeer.get();
    boolean same = peer.equals(reported) || ("[" + peer + "]").equals(reported);
    return same ? null : new Forwarded(peer, headerLines);
  }

  private static List<Method> getters(Class<?> start, String... names) {
    List<Method> getters = new ArrayList<>();
    try {
      for (String name : names) {
        getters.add(
            (getters.isEmpty() ? start : getters.getLast().getReturnType()).getMethod(name));
      }
      return getters;
    } catch (NoSuchMethodException _) {
      return List.of();
    }
  }
}
