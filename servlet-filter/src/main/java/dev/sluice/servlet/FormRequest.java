package dev.sluice.servlet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.spi.Form;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UnsupportedEncodingException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A request whose form Sluice has read. The application reads it again from here, as parameters or
/// as a body, in whichever encoding it chooses.
final class FormRequest extends HttpServletRequestWrapper {
  private final Form form;
  private final HttpServletResponse response;
  private final Body body;
  private @Nullable String encoding;
  private @Nullable BufferedReader reader;
  private @Nullable Map<String, List<String>> fields;
  private boolean overruled;

  FormRequest(HttpServletRequest request, HttpServletResponse response) throws IOException {
    super(request);
    this.response = response;
    this.form = Form.read(request.getInputStream(), request.getCharacterEncoding());
    this.body = new Body(new ByteArrayInputStream(form.bytes()));
  }

  /// The field as `getParameter` gives it, for which the query comes first.
  @Nullable String field(String name, @Nullable String inQuery) {
    if (form.bytes().length == 0) {
      // An earlier filter may have had the container read the body.
      return super.getParameter(name);
    }
    String inBody = form.field(name);
    overruled |= inQuery != null && inBody != null && !inQuery.equals(inBody);
    return inQuery != null ? inQuery : inBody;
  }

  @Override
  public @Nullable String getCharacterEncoding() {
    return encoding != null ? encoding : super.getCharacterEncoding();
  }

  /// Kept here too, because a container may ignore it once the body has been read.
  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    super.setCharacterEncoding(name);
    encoding = name;
  }

  @Override
  public void setCharacterEncoding(Charset charset) {
    super.setCharacterEncoding(charset);
    encoding = charset.name();
  }

  private Charset charset(Charset byDefault) {
    String name = getCharacterEncoding();
    return name == null ? byDefault : Charset.forName(name, byDefault);
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    if (overruled) {
      // Whoever parses the body would log in one name while the query's was counted.
      throw new IOException("the query and the form give different values for a limited field");
    }
    return body;
  }

  @Override
  public BufferedReader getReader() throws IOException {
    if (reader == null) {
      reader = new BufferedReader(new InputStreamReader(getInputStream(), charset(ISO_8859_1)));
    }
    return reader;
  }

  /// Merged on each call, since a forward adds parameters below this wrapper.
  @Override
  public Map<String, String[]> getParameterMap() {
    Map<String, String[]> all = new LinkedHashMap<>(super.getParameterMap());
    fields().keySet().forEach(name -> all.put(name, getParameterValues(name)));
    return Collections.unmodifiableMap(all);
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    String[] inQuery = super.getParameterValues(name);
    List<String> inBody = fields().get(name);
    return inBody == null
        ? inQuery
        : Stream.concat(inQuery == null ? Stream.of() : Stream.of(inQuery), inBody.stream())
            .toArray(String[]::new);
  }

  @Override
  public @Nullable String getParameter(String name) {
    String[] values = getParameterValues(name);
    return values == null ? null : values[0];
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(getParameterMap().keySet());
  }

  /// Jetty departs from the specification: it reads a PUT's form too, and as UTF-8 by default.
  private Map<String, List<String>> fields() {
    if (fields == null) {
      boolean jetty = new WebApp(getServletContext()).isJetty();
      boolean parsed = getMethod().equals("POST") || (jetty && getMethod().equals("PUT"));
      fields = parsed ? form.fields(charset(jetty ? UTF_8 : ISO_8859_1)) : Map.of();
    }
    return fields;
  }

  /// The container's own request, which it would otherwise go on with, has no body left.
  @Override
  public AsyncContext startAsync() {
    return startAsync(this, response);
  }

  private final class Body extends ServletInputStream {
    private final ByteArrayInputStream bytes;

    Body(ByteArrayInputStream bytes) {
      this.bytes = bytes;
    }

    @Override
    public int read() {
      return bytes.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) {
      return bytes.read(into, offset, length);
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
      getAsyncContext()
          .start(() -> {
            try {
              if (!isFinished()) {
                listener.onDataAvailable();
              }
              listener.onAllDataRead();
            } catch (IOException | RuntimeException e) {
              listener.onError(e);
            }
          });
    }
  }
}
