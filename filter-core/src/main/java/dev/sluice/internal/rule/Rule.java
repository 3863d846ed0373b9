package dev.sluice.internal.rule;

import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.spi.Key;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** One named limit on some requests. */
public final class Rule {
  private final Scope scope;
  private final Keys keys;
  private final Costs costs;
  private final Plans plans;
  private final BitSet refunded;
  private final EnumSet<HeaderStyle> headers = EnumSet.noneOf(HeaderStyle.class);
  private final String meaning;
  private final List<String> functions;
  private final boolean needsApplication;

  /**
   * Creates a rule.
   *
   * @param refunded the statuses whose charge is given back
   * @param meaning all that decides how it counts, in one spelling
   * @param functions the classes of its functions, which that spelling cannot tell apart
   */
  public Rule(
      Scope scope,
      Keys keys,
      Costs costs,
      Plans plans,
      BitSet refunded,
      Set<HeaderStyle> headers,
      String meaning,
      List<String> functions) {
    this.scope = scope;
    this.keys = keys;
    this.costs = costs;
    this.plans = plans;
    this.refunded = refunded;
    this.headers.addAll(headers);
    this.meaning = meaning;
    this.functions = functions;
    this.needsApplication =
        keys.has(Source.Origin.APPLICATION) || costs.needsApplication() || plans.needsApplication();
  }

  public String name() {
    return plans.plain().rule();
  }

  public Scope scope() {
    return scope;
  }

  public Keys keys() {
    return keys;
  }

  public Plans plans() {
    return plans;
  }

  public Key keyOf(Subject request, Log log, Tally tally) {
    return keys.of(request, log, tally);
  }

  public long costOf(Subject request, Log log) {
    return costs.of(request, log);
  }

  /**
   * Whether the rule reads a user, role, attribute or function, and so runs after authentication.
   */
  public boolean needsApplication() {
    return needsApplication;
  }

  public boolean dryRun() {
    return plans.plain().dryRun();
  }

  public boolean hasRefunds() {
    return !refunded.isEmpty();
  }

  public boolean refunds(int status) {
    return status >= 0 && refunded.get(status);
  }

  public boolean shows(HeaderStyle style) {
    return headers.contains(style);
  }

  /** Whether two rules of one name count alike, whichever requests they apply to. */
  public boolean countsLike(Rule other) {
    return meaning.equals(other.meaning) && functions.equals(other.functions);
  }

  @Override
  public String toString() {
    return "rule " + name() + ": " + meaning;
  }
}
