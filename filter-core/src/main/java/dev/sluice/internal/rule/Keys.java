package dev.sluice.internal.rule;

import dev.sluice.internal.monitor.Log;
import dev.sluice.internal.monitor.Tally;
import dev.sluice.internal.net.Proxies;
import dev.sluice.spi.Key;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a rule's key, from a request or from the plain values that an application gives. */
public final class Keys {
  private static final Key.Kind COMBINED = Key.Kind.of("combined");

  private final String rule;
  private final List<Source> sources;
  private final boolean combined;
  private final String failure;

  /** Combines all the sources, or else takes the first that is present. */
  public Keys(String rule, List<Source> sources, boolean combined) {
    this.rule = rule;
    this.sources = List.copyOf(sources);
    this.combined = combined;
    this.failure = "rule " + rule + " could not read its key, so the client's address stands in";
  }

  /** The key of a request. Where a source is absent, the client's address stands in. */
  Key of(Subject request, Log log, Tally tally) {
    Key key = combined ? combinedOf(request, log) : firstOf(request, log);
    boolean present = combined ? key.kind().id() == COMBINED.id() : hasKind(key.kind());
    if (tally.isKeyNeverThere(present)) {
      log.warn(
          "rule "
              + rule
              + " found no "
              + this
              + " in its first 1,000 requests, and counted them by address; check its name, and that the filter runs after whatever sets it");
    }
    return key;
  }

  private Key firstOf(Subject request, Log log) {
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      String value = source == Source.ADDRESS ? null : source.read(request, log, failure);
      if (value != null) {
        return new Key(source.kind(), value);
      }
    }
    return request.clientKey();
  }

  private Key combinedOf(Subject request, Log log) {
    List<String> parts = new ArrayList<>();
    long absent = 0;
    for (Source source : sources) {
      String value = source.read(request, log, failure);
      absent = (absent << 1) | (value == null ? 1 : 0);
      parts.add(value == null ? request.clientNetwork() : value);
    }
    return combine(absent, parts);
  }

  /**
   * The keys that plain values may mean: first the one to charge, then the rule's other kinds.
   *
   * @throws IllegalArgumentException if there is no value and the rule needs one
   */
  public List<Key> given(List<String> values, Proxies proxies) {
    if (values.isEmpty()) {
      if (sources.get(0) != Source.GLOBAL) {
        throw new IllegalArgumentException("give a key: the rule is not global");
      }
      return given(List.of(Source.EVERYONE), proxies);
    }
    if (values.size() > 1) {
      return givenParts(values, proxies);
    }
    String value = values.get(0).strip();
    Key address = proxies.keyOf(value);
    Set<Key> keys = new LinkedHashSet<>();
    for (Source source : combined ? sources.subList(0, 1) : sources) {
      if (source != Source.ADDRESS) {
        keys.add(new Key(source.kind(), source == Source.GLOBAL ? Source.EVERYONE : value));
      } else {
        // The application's own text under an address rule must not be shown as an address is.
        keys.add(address != null ? address : new Key(Key.GIVEN, value));
      }
    }
    if (address != null) {
      keys.add(address);
    }
    return List.copyOf(keys);
  }

  /** The parts as they are given, and then with each address standing in for an absent part. */
  private List<Key> givenParts(List<String> values, Proxies proxies) {
    List<String> plain = new ArrayList<>();
    List<String> standingIn = new ArrayList<>();
    long absent = 0;
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i).strip();
      Key network = proxies.keyOf(value);
      String grouped = network == null ? value : network.value();
      boolean address = !combined || (i < sources.size() && sources.get(i) == Source.ADDRESS);
      plain.add(address ? grouped : value);
      standingIn.add(grouped);
      absent = (absent << 1) | (network != null && !address ? 1 : 0);
    }
    return absent == 0
        ? List.of(combine(0, plain))
        : List.of(combine(0, plain), combine(absent, standingIn));
  }

  private static Key combine(long absent, List<String> parts) {
    // Which parts the address stands in for is part of the kind, so no client can pose as it.
    Key.Kind kind =
        absent == 0 ? COMBINED : new Key.Kind("combined:" + absent, COMBINED.id() + absent);
    StringBuilder value = new StringBuilder();
    for (String part : parts) {
      value.append(part.length()).append(':').append(part);
    }
    return new Key(kind, value.toString(), parts.get(0));
  }

  private boolean hasKind(Key.Kind kind) {
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).kind().id() == kind.id()) {
        return true;
      }
    }
    return false;
  }

  boolean has(Source.Origin origin) {
    return sources.stream().anyMatch(source -> source.origin() == origin);
  }

  boolean isOnly(Source source) {
    return sources.size() == 1 && sources.get(0) == source;
  }

  public boolean isGlobal() {
    return isOnly(Source.GLOBAL);
  }

  @Override
  public String toString() {
    return sources.stream()
        .map(source -> source.kind().text())
        .collect(Collectors.joining(combined ? " + " : " | "));
  }
}
