package dev.sluice.jaxrs;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/// Notices a client that leaves while a body is read or written. Runtimes turn that into a 500 or
/// hide it, so the streams themselves are watched, and only while the outcome matters.
final class DisconnectWatch implements ReaderInterceptor, ContainerResponseFilter {
  static void register(FeatureContext context) {
    context.register(new DisconnectWatch(), Filters.OUTERMOST + 1);
  }

  @Override
  public Object aroundReadFrom(ReaderInterceptorContext context) throws IOException {
    if (context.getProperty(RestAdmission.PROPERTY) instanceof RestAdmission admission
        && admission.awaitsOutcome()) {
      context.setInputStream(watch(context.getInputStream(), admission));
    }
    return context.proceed();
  }

  @Override
  public void filter(ContainerRequestContext request, ContainerResponseContext response) {
    RestAdmission admission = RestAdmission.of(request);
    if (admission != null && admission.awaitsOutcome() && response.hasEntity()) {
      response.setEntityStream(watch(response.getEntityStream(), admission));
    }
  }

  private static InputStream watch(InputStream body, RestAdmission admission) {
    return new FilterInputStream(body) {
      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        try {
          return body.read(bytes, offset, length);
        } catch (IOException e) {
          admission.clientLeft();
          throw e;
        }
      }
    };
  }

  private static OutputStream watch(OutputStream body, RestAdmission admission) {
    interface Output {
      void run() throws IOException;
    }
    return new OutputStream() {
      @Override
      public void write(int octet) throws IOException {
        send(() -> body.write(octet));
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        send(() -> body.write(bytes, offset, length));
      }

      @Override
      public void flush() throws IOException {
        send(body::flush);
      }

      @Override
      public void close() throws IOException {
        send(body::close);
      }

      private void send(Output output) throws IOException {
        try {
          output.run();
        } catch (IOException e) {
          admission.clientLeft();
          throw e;
        }
      }
    };
  }
}
