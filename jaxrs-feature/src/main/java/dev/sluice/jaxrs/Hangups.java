package dev.sluice.jaxrs;

import dev.sluice.internal.http.Visit;
import jakarta.ws.rs.ext.ReaderInterceptor;
import jakarta.ws.rs.ext.ReaderInterceptorContext;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * Keeps the charge of a client that leaves while a body is read or written. Runtimes turn that into
 * a 500 or hide it, so the streams themselves are watched, and only while a refund is possible.
 */
final class Hangups implements ReaderInterceptor {
  private interface Transfer {
    int run() throws IOException;
  }

  @Override
  public Object aroundReadFrom(ReaderInterceptorContext context) throws IOException {
    if (context.getProperty(Passage.PROPERTY) instanceof Passage passage) {
      context.setInputStream(passage.watch(context.getInputStream()));
    }
    return context.proceed();
  }

  static InputStream watch(InputStream body, Visit visit) {
    return new FilterInputStream(body) {
      @Override
      public int read() throws IOException {
        return watch(body::read, visit);
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return watch(() -> body.read(bytes, offset, length), visit);
      }
    };
  }

  static OutputStream watch(OutputStream body, Visit visit) {
    return new OutputStream() {
      @Override
      public void write(int octet) throws IOException {
        write(new byte[] {(byte) octet}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        send(() -> body.write(bytes, offset, length), visit);
      }

      @Override
      public void flush() throws IOException {
        send(body::flush, visit);
      }

      @Override
      public void close() throws IOException {
        send(body::close, visit);
      }
    };
  }

  private interface Output {
    void run() throws IOException;
  }

  private static void send(Output output, Visit visit) throws IOException {
    watch(
        () -> {
          output.run();
          return 0;
        },
        visit);
  }

  private static int watch(Transfer transfer, Visit visit) throws IOException {
    try {
      return transfer.run();
    } catch (IOException e) {
      visit.abandon();
      throw e;
    }
  }
}
