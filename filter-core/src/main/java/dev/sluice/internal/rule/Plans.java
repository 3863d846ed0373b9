package dev.sluice.internal.rule;

import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// A rule's limits: the plain ones, those of each plan, and where a client's own come from.
///
/// @param byName by the plan's name, in lower case
/// @param extractor reads the plan's name
/// @param ownLimits reads the text of a client's own limits
public record Plans(
    Allowance.Reader reader,
    Allowance plain,
    Map<String, Allowance> byName,
    @Nullable Extractor extractor,
    @Nullable Extractor ownLimits) {
  /// The allowance of a request's plan.
  public Allowance of(ClientRequest request) {
    return extractor == null
        ? plain
        : named(
            extractor.read(
                request, reader.rule(), "could not read the plan, so its plain limit applies"));
  }

  /// With no plan or an unknown one, the plain limits apply.
  public Allowance named(@Nullable String plan) {
    return plan == null ? plain : byName.getOrDefault(plan.toLowerCase(Locale.ROOT), plain);
  }

  public @Nullable String ownLimitsOf(ClientRequest request) {
    return ownLimits == null
        ? null
        : ownLimits.read(
            request, reader.rule(), "could not read a client's own limits, so its plan applies");
  }

  /// Every plan by name, with the plain limits first under an empty name.
  public Map<String, Allowance> all() {
    Map<String, Allowance> all = new TreeMap<>(byName);
    all.put("", plain);
    return all;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("; ");
    all()
        .forEach((name, limits) -> text.add((name.isEmpty() ? "" : "plan " + name + " ") + limits));
    return text.toString();
  }
}
