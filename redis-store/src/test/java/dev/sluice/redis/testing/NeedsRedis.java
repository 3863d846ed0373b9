package dev.sluice.redis.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a test where Redis is not installed, or fails it if {@code CI=true}. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(NeedsRedis.Condition.class)
public @interface NeedsRedis {
  /** Looks for the server once. */
  final class Condition implements ExecutionCondition {
    private static final boolean INSTALLED = RedisServer.installed();

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
      if (INSTALLED) {
        return ConditionEvaluationResult.enabled("Redis is installed");
      }
      String reason = "Redis was not found: run scripts/test, or set REDIS_SERVER to its binary";
      if (Boolean.parseBoolean(System.getenv("CI"))) {
        throw new IllegalStateException(reason);
      }
      return ConditionEvaluationResult.disabled(reason);
    }
  }
}
