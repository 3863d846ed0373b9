package dev.sluice.redis;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.SslVerifyMode;

/** Whom a TLS connection trusts, and how it proves itself. The host name is always verified. */
final class Tls {
  private static final String STORE_TYPE = "JKS";

  private Tls() {}

  /** Returns null for a URL without TLS. */
  static @Nullable SslOptions options(RedisUrl url) {
    if (!url.tls()) {
      return null;
    }
    SslOptions.Builder options = SslOptions.builder().sslVerifyMode(SslVerifyMode.FULL);
    String caFile = url.caFile();
    if (caFile != null) {
      byte[] trusted = trustStore(Path.of(caFile));
      options.trustStoreType(STORE_TYPE);
      options.truststore(() -> new ByteArrayInputStream(trusted), null);
    }
    // Jedis makes a context of its own, which would not see the JVM's client certificate.
    File keyStore = new File(System.getProperty("javax.net.ssl.keyStore", ""));
    if (keyStore.isFile()) {
      String password = System.getProperty("javax.net.ssl.keyStorePassword", "");
      options.keystore(keyStore, password.toCharArray());
    }
    return options.build();
  }

  private static byte[] trustStore(Path pem) {
    try (InputStream in = Files.newInputStream(pem)) {
      KeyStore store = KeyStore.getInstance(STORE_TYPE);
      store.load(null, null);
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("ca" + store.size(), each);
      }
      if (store.size() == 0) {
        throw new CertificateException("the file is empty");
      }
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      store.store(bytes, new char[0]);
      return bytes.toByteArray();
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("ca-file must be a readable file of PEM certificates", e);
    }
  }
}
