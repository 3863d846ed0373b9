package dev.sluice.tomcat;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.spi.Form;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.catalina.Container;
import org.apache.catalina.Context;
import org.apache.catalina.authenticator.FormAuthenticator;
import org.apache.catalina.connector.Request;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.coyote.InputBuffer;
import org.apache.tomcat.util.net.ApplicationBufferHandler;
import org.jspecify.annotations.Nullable;

/// A request ahead of Tomcat's authenticator, which reads Tomcat's own request and no wrapper.
final class ValveRequest extends TomcatRequest {
  private final Request request;
  private @Nullable Form form;

  ValveRequest(Request request, Container valves) {
    super(request.getRequest(), request.getResponse().getResponse(), valves);
    this.request = request;
  }

  /// Tomcat takes a login at any path with that ending, even below an excluded one. If it lets such
  /// a request through to the application instead, the late stage sees the real path.
  private boolean isLogin() {
    Context context = request.getContext();
    return context != null
        && context.getAuthenticator() instanceof FormAuthenticator
        && request.getDecodedRequestURI().endsWith(FORM_LOGIN);
  }

  /// Some releases of Tomcat take a login by any method, with the password in the query.
  @Override
  public String method() {
    return isLogin() ? "POST" : super.method();
  }

  @Override
  public String path() {
    if (isLogin()) {
      return FORM_LOGIN;
    }
    return request.getWrapper() == null ? request.getDecodedRequestURI() : super.path();
  }

  @Override
  public List<String> otherPaths() {
    return request.getWrapper() == null || isLogin() ? List.of() : super.otherPaths();
  }

  @Override
  public @Nullable String formField(String name) {
    String inQuery = Form.ofQuery(requireNonNullElse(rawQuery(), "")).field(name);
    if (!Form.isType(request.getContentType())) {
      return inQuery;
    }
    if (form == null) {
      form = peekAtForm();
    }
    if (form.bytes().length == 0) {
      // An earlier Valve may have had Tomcat read the body.
      return request.getParameter(name);
    }
    String inBody = form.field(name);
    if (inQuery == null || inBody == null) {
      return inQuery == null ? inBody : inQuery;
    }
    // The authenticator takes the query's. An application may take either, so neither is counted.
    return isLogin() || inQuery.equals(inBody) ? inQuery : null;
  }

  /// Reads the body, and puts it back into the buffer that Tomcat reads it from.
  private Form peekAtForm() {
    org.apache.coyote.Request wire = request.getCoyoteRequest();
    InputBuffer connection = wire.getInputBuffer();
    try {
      // A client that awaits 100 Continue would not send it otherwise, nor should it get a second.
      request.getResponse().sendAcknowledgement(ContinueResponseTiming.ALWAYS);
      wire.setExpectation(false);
      Form read = Form.read(request.getStream(), request.getCharacterEncoding());
      if (read.bytes().length > 0) {
        // Only a read fills that buffer, so a byte for it to take goes first.
        ByteBuffer body = ByteBuffer.allocate(read.bytes().length + 1).put(1, read.bytes());
        wire.setInputBuffer(new Replay(body));
        var _ = request.getStream().read();
      }
      return read;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      wire.setInputBuffer(connection);
    }
  }

  private record Replay(ByteBuffer body) implements InputBuffer {
    @Override
    public int doRead(ApplicationBufferHandler handler) {
      handler.setByteBuffer(body);
      return body.remaining();
    }

    @Override
    public int available() {
      return body.remaining();
    }
  }
}
