package dev.sluice.redis.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A self-signed certificate and its key, as PEM files for Redis and as a key store for Java.
 *
 * @param pem also serves as the {@code ca-file} that trusts it
 */
public record TestCertificate(Path pem, Path key, Path keyStore) {
  public static final String PASSWORD = "changeit";

  /** Makes one for a name in keytool's form: {@code ip:127.0.0.1} or {@code dns:other.test}. */
  public static TestCertificate create(Path parent, String name)
      throws IOException, GeneralSecurityException {
    Path directory = Files.createTempDirectory(parent, "certificate");
    Path file = directory.resolve("store.p12");
    List<String> keytool = new ArrayList<>();
    keytool.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    keytool.addAll(List.of("-genkeypair", "-alias", "redis", "-keyalg", "EC", "-dname", "CN=test"));
    keytool.addAll(List.of("-ext", "SAN=" + name, "-startdate", "-1d", "-storepass", PASSWORD));
    keytool.addAll(List.of("-keystore", file.toString()));
    if (RedisServer.run(keytool.toArray(String[]::new)) != 0) {
      throw new IOException("keytool failed");
    }
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    byte[] certificate = store.getCertificate("redis").getEncoded();
    byte[] key = store.getKey("redis", PASSWORD.toCharArray()).getEncoded();
    return new TestCertificate(
        write(directory.resolve("certificate.pem"), "CERTIFICATE", certificate),
        write(directory.resolve("key.pem"), "PRIVATE KEY", key),
        file);
  }

  private static Path write(Path file, String label, byte[] der) throws IOException {
    String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
    return Files.write(
        file, List.of("-----BEGIN " + label + "-----", body, "-----END " + label + "-----"));
  }
}
