package dev.sluice.redis;

import static dev.sluice.internal.store.StoreContract.limit;
import static dev.sluice.internal.store.StoreContract.user;
import static dev.sluice.redis.Stores.charge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.redis.testing.NeedsRedis;
import dev.sluice.redis.testing.RedisServer;
import dev.sluice.redis.testing.TestCertificate;
import dev.sluice.spi.Policy;
import dev.sluice.spi.Store;
import dev.sluice.spi.StoreException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@NeedsRedis
class SecurityTest {
  private static final Policy POLICY = limit("5/h").build();

  @TempDir static Path directory;

  @AutoClose private final LogLines log = new LogLines();

  private static long remainingAfterOne(String url) {
    try (Store store = Stores.open(url, "shop")) {
      return charge(store, POLICY, user("alice")).remaining();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"+eval +mget +info", "+eval", "+script|load"})
  void userWithTheDocumentedRightsCountsInItsDatabase(String rights) {
    try (RedisServer redis =
        RedisServer.start(
            "user app on >p@ss ~sluice:* +evalsha +time +getrange +set +setrange"
                + " +pexpire +del +select "
                + rights)) {
      assertThat(remainingAfterOne("redis://app:p%40ss@" + redis.address() + "/2")).isEqualTo(4);
      assertThat(redis.<String>ask(jedis -> jedis.info("keyspace"))).contains("db2:keys=2");
    }
  }

  @Test
  void userWithTheDocumentedRightsCountsInACluster() {
    try (RedisServer redis =
        RedisServer.startClusterOfOne(
            "user app on >pw ~sluice:* +evalsha +eval +time +mget +getrange +set +setrange +pexpire"
                + " +del +select +info +cluster|nodes +cluster|myid +asking")) {
      assertThat(remainingAfterOne("redis-cluster://app:pw@" + redis.address())).isEqualTo(4);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "requirepass right, :hunter2@, password is wrong",
    "requirepass right, myapp:hunter2@, drop the user",
    "requirepass right, '', needs a password",
    "rename-command AUTH \"\", :hunter2@, unknown command"
  })
  void failedLoginSaysSoWithoutThePassword(String config, String login, String reason) {
    try (RedisServer redis = RedisServer.start(config)) {
      assertThatThrownBy(() -> remainingAfterOne("redis://" + login + redis.address()))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining(reason)
          .hasMessageNotContaining("hunter2");
      assertThat(log.lines()).singleElement().asString().contains(reason).doesNotContain("hunter2");
    }
  }

  @Test
  void tlsNeedsTrustedCertificate() throws Exception {
    TestCertificate certificate = TestCertificate.create(directory, "ip:" + RedisServer.HOST);
    try (RedisServer redis = RedisServer.startTls(certificate)) {
      String url = "rediss://" + redis.address();
      assertThat(remainingAfterOne(url + "?ca-file=" + certificate.pem())).isEqualTo(4);
      assertThatThrownBy(() -> remainingAfterOne(url)).hasMessageContaining("certification path");
    }
  }

  @Test
  void tlsWorksThroughSentinelAndInCluster() throws Exception {
    TestCertificate certificate = TestCertificate.create(directory, "ip:" + RedisServer.HOST);
    String trust = "?ca-file=" + certificate.pem();
    try (RedisServer master = RedisServer.startTls(certificate);
        RedisServer sentinel = RedisServer.startTlsSentinel(certificate, master);
        RedisServer cluster = RedisServer.startTlsCluster(certificate)) {
      assertThat(remainingAfterOne("rediss-sentinel://" + sentinel.address() + "/counts" + trust))
          .isEqualTo(4);
      assertThat(remainingAfterOne("rediss-cluster://" + cluster.address() + trust)).isEqualTo(4);
    }
  }

  @Test
  void tlsClusterThatAnnouncesAddressesIsVerifiedByItsConfiguredName() throws Exception {
    TestCertificate certificate = TestCertificate.create(directory, "dns:localhost");
    String rest = "?ca-file=" + certificate.pem();
    try (RedisServer cluster = RedisServer.startTlsCluster(certificate)) {
      assertThat(remainingAfterOne("rediss-cluster://localhost:" + cluster.port() + rest))
          .isEqualTo(4);
      assertThatThrownBy(() -> remainingAfterOne("rediss-cluster://" + cluster.address() + rest))
          .hasMessageContaining("subject alternative names");
    }
  }

  @Test
  void tlsRefusesTrustedCertificateForAnotherName() throws Exception {
    TestCertificate certificate = TestCertificate.create(directory, "dns:other.test");
    try (RedisServer redis = RedisServer.startTls(certificate)) {
      String url = "rediss://" + redis.address() + "?ca-file=" + certificate.pem();
      assertThatThrownBy(() -> remainingAfterOne(url))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining("subject alternative names");
    }
  }

  @Test
  void clientCertificateComesFromTheJvmsKeyStore() throws Exception {
    TestCertificate certificate = TestCertificate.create(directory, "ip:" + RedisServer.HOST);
    try (RedisServer redis = RedisServer.startTls(certificate, "tls-auth-clients yes")) {
      String url = "rediss://" + redis.address() + "?ca-file=" + certificate.pem();
      assertThatThrownBy(() -> remainingAfterOne(url)).isInstanceOf(StoreException.class);
      System.setProperty("javax.net.ssl.keyStore", certificate.keyStore().toString());
      System.setProperty("javax.net.ssl.keyStorePassword", TestCertificate.PASSWORD);
      assertThat(remainingAfterOne(url)).isEqualTo(4);
    } finally {
      System.clearProperty("javax.net.ssl.keyStore");
      System.clearProperty("javax.net.ssl.keyStorePassword");
    }
  }
}
