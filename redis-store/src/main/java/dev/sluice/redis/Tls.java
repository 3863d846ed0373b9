package dev.sluice.redis;

import io.lettuce.core.SslOptions;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;

/// Whom a TLS connection trusts, and how it proves itself. The host name is always verified.
final class Tls {
  private Tls() {}

  /// @throws IllegalArgumentException if the URL's `ca-file` is of no use
  static void check(RedisUrl url) {
    String caFile = url.caFile();
    if (caFile == null) {
      return;
    }
    try (InputStream in = Files.newInputStream(Path.of(caFile))) {
      if (CertificateFactory.getInstance("X.509").generateCertificates(in).isEmpty()) {
        throw new CertificateException("the file is empty");
      }
    } catch (IOException | CertificateException e) {
      throw new IllegalArgumentException("ca-file must be a readable file of PEM certificates", e);
    }
  }

  static SslOptions options(RedisUrl url, Duration handshake) {
    SslOptions.Builder options = SslOptions.builder().jdkSslProvider().handshakeTimeout(handshake);
    String caFile = url.caFile();
    if (caFile != null) {
      options.trustManager(new File(caFile));
    }
    // Netty makes a context of its own, which would not see the JVM's client certificate.
    File keyStore = new File(System.getProperty("javax.net.ssl.keyStore", ""));
    if (url.tls() && keyStore.isFile()) {
      String password = System.getProperty("javax.net.ssl.keyStorePassword", "");
      options.keystore(keyStore, password.toCharArray());
    }
    return options.build();
  }

  /// A cluster may announce addresses, though its certificate is for the name in the URL. The JDK
  /// takes a certificate for either the name that it asks for or the peer's address.
  static void acceptConfiguredName(Channel channel, RedisUrl url) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null && isAddress(tls.engine().getPeerHost())) {
      List<SNIServerName> name =
          url.hosts().stream()
              .map(RedisUrl.Server::host)
              .filter(host -> !isAddress(host) && !host.contains("_") && !host.endsWith("."))
              .limit(1)
              .<SNIServerName>map(SNIHostName::new)
              .toList();
      SSLParameters parameters = tls.engine().getSSLParameters();
      parameters.setServerNames(name);
      tls.engine().setSSLParameters(parameters);
    }
  }

  private static boolean isAddress(String host) {
    return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
  }
}
