package dev.sluice.bench;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Proxy;
import java.security.Principal;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The least of a container that the filters need, so that only they are timed. */
final class Fakes {
  private Fakes() {}

  /** An object whose methods return the values of their names, or else null. */
  static <T> T of(Class<T> type, Map<String, Function<Object[], @Nullable Object>> methods) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, args) ->
                methods.getOrDefault(method.getName(), a -> null).apply(args)));
  }

  static FilterConfig config(Map<String, String> settings) {
    Map<Object, Object> attributes = new HashMap<>();
    attributes.put(
        "org.apache.tomcat.util.threads.ScheduledThreadPoolExecutor", Limiters.daemonScheduler());
    ServletContext context =
        of(
            ServletContext.class,
            Map.of(
                "getContextPath", a -> "",
                "getAttribute", a -> attributes.get(a[0]),
                "setAttribute", a -> attributes.put(a[0], a[1])));
    return of(
        FilterConfig.class,
        Map.of(
            "getFilterName", a -> "bench",
            "getServletContext", a -> context,
            "getInitParameter", a -> settings.get(String.valueOf(a[0])),
            "getInitParameterNames", a -> Collections.enumeration(settings.keySet())));
  }

  /** A GET with at most one header, and perhaps a form. */
  static final class FakeRequest extends HttpServletRequestWrapper {
    final Map<String, Object> attributes = new HashMap<>();
    String peer = "";
    String path = "/";
    String headerName = "";
    String headerValue = "";
    @Nullable String user;
    byte[] form = {};

    FakeRequest() {
      super(of(HttpServletRequest.class, Map.of()));
    }

    @Override
    public String getRemoteAddr() {
      return peer;
    }

    @Override
    public String getContentType() {
      return "application/x-www-form-urlencoded";
    }

    @Override
    public @Nullable String getCharacterEncoding() {
      return null;
    }

    @Override
    public @Nullable String getQueryString() {
      return null;
    }

    @Override
    public ServletInputStream getInputStream() {
      ByteArrayInputStream bytes = new ByteArrayInputStream(form);
      return new ServletInputStream() {
        @Override
        public int read() {
          return bytes.read();
        }

        @Override
        public int read(byte[] into, int from, int length) {
          return bytes.read(into, from, length);
        }

        @Override
        public boolean isFinished() {
          return bytes.available() == 0;
        }

        @Override
        public boolean isReady() {
          return true;
        }

        @Override
        public void setReadListener(ReadListener listener) {
          throw new UnsupportedOperationException();
        }
      };
    }

    @Override
    public int getRemotePort() {
      return 50_000;
    }

    @Override
    public String getMethod() {
      return "GET";
    }

    @Override
    public String getServletPath() {
      return path;
    }

    @Override
    public String getRequestURI() {
      return path;
    }

    @Override
    public @Nullable String getPathInfo() {
      return null;
    }

    @Override
    public @Nullable String getHeader(String name) {
      return headerName.equalsIgnoreCase(name) ? headerValue : null;
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
      return Collections.enumeration(
          headerName.equalsIgnoreCase(name) ? List.of(headerValue) : List.of());
    }

    @Override
    public DispatcherType getDispatcherType() {
      return DispatcherType.REQUEST;
    }

    @Override
    public boolean isAsyncStarted() {
      return false;
    }

    @Override
    public @Nullable Principal getUserPrincipal() {
      return null;
    }

    @Override
    public @Nullable String getRemoteUser() {
      return user;
    }

    @Override
    public boolean isUserInRole(String role) {
      return false;
    }

    @Override
    public @Nullable Object getAttribute(String name) {
      return attributes.get(name);
    }

    @Override
    public void setAttribute(String name, Object value) {
      attributes.put(name, value);
    }
  }

  /** Keeps what is written where it cannot be optimised away. */
  static final class FakeResponse extends HttpServletResponseWrapper {
    final Object[] written = new Object[16];
    int count;
    int status;

    private final jakarta.servlet.ServletOutputStream body =
        new jakarta.servlet.ServletOutputStream() {
          @Override
          public void write(byte[] bytes, int from, int length) {
            written[count++] = bytes;
          }

          @Override
          public void write(int b) {
            throw new UnsupportedOperationException();
          }

          @Override
          public boolean isReady() {
            return true;
          }

          @Override
          public void setWriteListener(jakarta.servlet.WriteListener listener) {
            throw new UnsupportedOperationException();
          }
        };

    FakeResponse() {
      super(of(HttpServletResponse.class, Map.of()));
    }

    @Override
    public void setHeader(String name, String value) {
      written[count++] = value;
    }

    @Override
    public void addHeader(String name, String value) {
      setHeader(name, value);
    }

    @Override
    public @Nullable String getHeader(String name) {
      return count == 0 ? null : (String) written[0];
    }

    @Override
    public void setContentType(String type) {
      written[count++] = type;
    }

    @Override
    public void setStatus(int status) {
      this.status = status;
    }

    @Override
    public int getStatus() {
      return status;
    }

    @Override
    public void sendError(int status) {
      this.status = status;
    }

    @Override
    public void sendError(int status, String message) {
      this.status = status;
    }

    @Override
    public boolean isCommitted() {
      return false;
    }

    @Override
    public void resetBuffer() {}

    @Override
    public jakarta.servlet.ServletOutputStream getOutputStream() {
      return body;
    }
  }
}
