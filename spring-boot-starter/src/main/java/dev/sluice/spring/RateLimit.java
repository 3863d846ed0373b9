package dev.sluice.spring;

import dev.sluice.Algorithm;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// Limits a controller or one of its request mappings, as in `@RateLimit("5/min")`.
///
/// Each annotation has one counter per key, whatever the URL and whichever class inherits it. A
/// method's annotations replace its class's. Configured rules that match the path apply as well.
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(RateLimit.List.class)
public @interface RateLimit {
  /// The limit, such as `5/min` or `10/s burst 20, 1000/h`.
  String value() default "";

  /// At most one. With none, a limit with a burst is a token bucket and any other a sliding window.
  Algorithm[] algorithm() default {};

  /// Who shares an allowance, such as `user`, or `path:id` for the mapping's `{id}`. The default is
  /// `ip`.
  String key() default "";

  /// What one request uses.
  long cost() default 1;

  /// The limit applies only when this holds, as in `header:User-Agent is *Bot*`.
  String when() default "";

  /// The limit does not apply when this holds, as in `role is staff`.
  String unless() default "";

  /// Where a client's own limits come from, as in `attribute:limits`.
  String limitFrom() default "";

  /// The true cost, read when the response ends, as in `response-header:X-Tokens`.
  String finalCost() default "";

  /// The statuses whose charge is given back, as in `2xx, 503`.
  String refund() default "";

  /// A condition, read when the response ends, that keeps the charge whatever the status.
  String refundUnless() default "";

  /// For how long a key that has used up its limit is refused, as in `30m`.
  String lockout() default "";

  /// Instead of all the above: a configured rule with `path: none`, shared by all who name it.
  String rule() default "";

  /// Holds repeated annotations. The compiler writes it.
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({ElementType.TYPE, ElementType.METHOD})
  @interface List {
    /// The annotations, all of which apply.
    RateLimit[] value();
  }
}
