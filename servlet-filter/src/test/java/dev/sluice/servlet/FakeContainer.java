package dev.sluice.servlet;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterConfig;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** Runs a filter with no server, fast enough for millions of requests. */
final class FakeContainer implements AutoCloseable {
  private static final ServletOutputStream NOWHERE =
      new ServletOutputStream() {
        @Override
        public void write(int unused) {}

        @Override
        public boolean isReady() {
          return true;
        }

        @Override
        public void setWriteListener(WriteListener unused) {}
      };

  private static final HttpServletRequest BLANK_REQUEST =
      stub(HttpServletRequest.class, Map.of("isAsyncStarted", false));
  private static final HttpServletResponse BLANK_RESPONSE =
      stub(HttpServletResponse.class, Map.of("isCommitted", false, "getOutputStream", NOWHERE));

  private final Filter filter;

  FakeContainer(Filter filter) throws ServletException {
    this.filter = filter;
    filter.init(
        stub(
            FilterConfig.class,
            Map.of(
                "getFilterName", "rate-limit",
                "getInitParameterNames", Collections.emptyEnumeration(),
                "getServletContext", stub(ServletContext.class, Map.of("getContextPath", "")))));
  }

  /** The status of a GET from an address. */
  int get(String address) throws IOException, ServletException {
    Response response = new Response();
    filter.doFilter(new Request(address), response, (in, out) -> response.setStatus(200));
    return response.getStatus();
  }

  @Override
  public void close() {
    filter.destroy();
  }

  /** Answers by the method's name, or else with null. */
  private static <T> T stub(Class<T> type, Map<String, Object> answers) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> answers.get(method.getName())));
  }

  private static final class Request extends HttpServletRequestWrapper {
    private final Map<String, Object> attributes = new HashMap<>(4);
    private final String address;

    Request(String address) {
      super(BLANK_REQUEST);
      this.address = address;
    }

    @Override
    public String getRemoteAddr() {
      return address;
    }

    @Override
    public String getMethod() {
      return "GET";
    }

    @Override
    public String getServletPath() {
      return "/";
    }

    @Override
    public DispatcherType getDispatcherType() {
      return DispatcherType.REQUEST;
    }

    @Override
    public Object getAttribute(String name) {
      return attributes.get(name);
    }

    @Override
    public void setAttribute(String name, Object value) {
      attributes.put(name, value);
    }
  }

  private static final class Response extends HttpServletResponseWrapper {
    private int status;

    Response() {
      super(BLANK_RESPONSE);
    }

    @Override
    public void setHeader(String name, String value) {}

    @Override
    public void setStatus(int status) {
      this.status = status;
    }

    @Override
    public int getStatus() {
      return status;
    }
  }
}
