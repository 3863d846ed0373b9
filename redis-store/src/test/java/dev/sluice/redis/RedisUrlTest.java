package dev.sluice.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.sluice.spi.StoreProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedisUrlTest {
  @Test
  void hostAloneIsEnough() {
    RedisUrl url = RedisUrl.parse("redis://redis_1/");
    assertThat(url.hosts()).containsExactly(new RedisUrl.Server("redis_1", 6379));
    assertThat(url.login()).isEqualTo(new RedisLogin(null, null));
    assertThat(url.tls()).isFalse();
  }

  @Test
  void readsEveryPartOfSentinelUrl() {
    RedisUrl url = RedisUrl.parse("REDISS-sentinel://u:p@a,[::1]:7/main/3?sentinel-password=x%40");
    assertThat(url.hosts())
        .containsExactly(new RedisUrl.Server("a", 26379), new RedisUrl.Server("::1", 7));
    assertThat(url.master()).isEqualTo("main");
    assertThat(url.database()).isEqualTo(3);
    assertThat(url.tls()).isTrue();
    assertThat(url.sentinelLogin().password()).isEqualTo("x@");
    assertThat(url.toString()).doesNotContain("x@");
  }

  @ParameterizedTest
  @CsvSource({"u:a+b, u, a+b", ":a/b@c:d, , a/b@c:d", "secret, , secret", "u:%3F%25, u, ?%"})
  void passwordsKeepTheirPunctuation(String login, String user, String password) {
    assertThat(RedisUrl.parse("redis://" + login + "@host").login())
        .isEqualTo(new RedisLogin(user, password));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "redis://:hunter2@ | host:port",
        "redis://:hunter2?@host | %3F",
        "redis://:hunter2%@host | %25",
        "redis://user:hunter2 | host:port",
        "redis://:hunter2@host:70000 | 65535",
        "redis://:hunter2@a,b | redis-cluster://",
        "redis://host/hunter2 | number",
        "redis://host?password=hunter2 | only options",
        "redis-socket://:hunter2@run/redis.sock | whole path",
        "redis-sentinel://:hunter2@host | name the master",
        "redis-cluster://:hunter2@host/1 | one database",
        "rediss://:hunter2@host?ca-file=/no/such/file | PEM"
      })
  void badUrlSaysWhatToWriteAndHidesThePassword(String url, String advice) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoreProvider.of(url))
        .withMessageContaining(advice)
        .withMessageNotContaining("hunter2");
  }
}
