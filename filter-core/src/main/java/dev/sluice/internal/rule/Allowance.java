package dev.sluice.internal.rule;

import dev.sluice.Algorithm;
import dev.sluice.OnStoreFailure;
import dev.sluice.spi.Limit;
import dev.sluice.spi.Policy;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What one plan, or one client's own limits, allow a key.
///
/// @param timed whether the policy has limits over time, which a store counts
public record Allowance(Policy policy, boolean timed, @Nullable AtOnce atOnce) {
  /// The longest that a request waits at a leaky bucket.
  public static final long MAX_DELAY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private static final Pattern AT_ONCE =
      Pattern.compile("(?i)\\s*+(\\S++)\\s++at[\\s-]++(?:once|a time)\\s*+");

  /// The settings of a rule that give the text of its limits a meaning.
  public record Reader(
      String rule,
      @Nullable Algorithm algorithm,
      int slices,
      ZoneId zone,
      long lockoutNanos,
      boolean dryRun,
      OnStoreFailure onFailure) {
    /// Reads limits such as `10/s burst 20, 4 at once`, or `0`, or `unlimited`.
    ///
    /// @throws IllegalArgumentException with what to write instead
    public Allowance read(String text) {
      if (text.equalsIgnoreCase("unlimited") || text.equals("0")) {
        AtOnce none = new AtOnce(0);
        return new Allowance(policyOf(List.of(none)), false, text.equals("0") ? none : null);
      }
      AtOnce atOnce = null;
      List<String> rest = new ArrayList<>();
      for (String item : text.split(",", -1)) {
        Matcher found = AT_ONCE.matcher(item);
        if (!found.matches()) {
          rest.add(item);
        } else if (atOnce == null && found.group(1).matches("[1-9]\\d{0,8}")) {
          atOnce = new AtOnce(Long.parseLong(found.group(1)));
        } else {
          throw new IllegalArgumentException(
              "write one limit on requests in flight, from 1 at once to 999999999 at once");
        }
      }
      if (atOnce != null && rest.stream().allMatch(String::isBlank)) {
        return new Allowance(policyOf(List.of(atOnce)), false, atOnce);
      }
      List<Limit> limits = Limit.parse(String.join(",", rest), algorithm, slices, zone);
      if (limits.stream().anyMatch(limit -> limit.longestDelayNanos() > MAX_DELAY_NANOS)) {
        throw new IllegalArgumentException(
            "with this burst a request could wait over a minute; write a smaller one, or use the token-bucket algorithm");
      }
      return new Allowance(policyOf(limits), true, atOnce);
    }

    private Policy policyOf(List<Limit> limits) {
      return new Policy(rule, limits, lockoutNanos, dryRun, onFailure);
    }
  }

  public boolean isUnlimited() {
    return !timed && atOnce == null;
  }

  public boolean refusesAll() {
    return atOnce != null && atOnce.count() == 0;
  }

  /// The limits that a store counts.
  public List<Limit> timedLimits() {
    return timed ? policy.limits() : List.of();
  }

  @Override
  public String toString() {
    return isUnlimited()
        ? "unlimited"
        : Stream.concat(timedLimits().stream(), Stream.ofNullable(atOnce))
            .map(String::valueOf)
            .collect(Collectors.joining(", "));
  }
}
