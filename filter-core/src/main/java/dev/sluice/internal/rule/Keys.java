package dev.sluice.internal.rule;

import dev.sluice.internal.net.Proxies;
import dev.sluice.spi.Key;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Makes a rule's key, from a request or from the plain values that an application gives.
///
/// @param combined whether the key is all the parts together, and not the first that is present
public record Keys(List<Extractor> parts, boolean combined) {
  private static final Key.Kind COMBINED = Key.Kind.of("combined");
  private static final String FAILED = "could not read its key, so the client's address stands in";

  /// The key of a request. Where a part is absent, the client's address stands in.
  public Key of(ClientRequest request, String rule) {
    if (combined) {
      return combinedOf(request, rule);
    }
    for (int i = 0; i < parts.size(); i++) {
      Extractor part = parts.get(i);
      String value = Extractor.ADDRESS.equals(part) ? null : part.read(request, rule, FAILED);
      if (value != null) {
        return new Key(part.kind(), value);
      }
    }
    return request.client().key();
  }

  private Key combinedOf(ClientRequest request, String rule) {
    List<String> values = new ArrayList<>();
    long absent = 0;
    for (Extractor part : parts) {
      String value = part.read(request, rule, FAILED);
      absent = (absent << 1) | (value == null ? 1 : 0);
      values.add(value == null ? request.clientNetwork() : value);
    }
    return combine(absent, values);
  }

  /// Whether a key of this kind was read whole, with no address standing in.
  public boolean isComplete(Key.Kind kind) {
    return combined ? kind.equals(COMBINED) : parts.stream().anyMatch(p -> p.kind().equals(kind));
  }

  /// Whether the client chose a key of this kind, and so could invent another.
  public boolean isInventable(Key.Kind kind) {
    for (int i = 0; i < parts.size(); i++) {
      Extractor part = parts.get(i);
      if (part.origin() == Extractor.Origin.CLIENT && (combined || part.kind().id() == kind.id())) {
        return true;
      }
    }
    return false;
  }

  /// The keys that plain values may mean: first the one to charge, then the rule's other kinds.
  ///
  /// @throws IllegalArgumentException if there is no value and the rule needs one
  public List<Key> given(List<String> values, Proxies proxies) {
    if (values.isEmpty() && !Extractor.GLOBAL.equals(parts.getFirst())) {
      throw new IllegalArgumentException("give a key: the rule is not global");
    }
    if (values.size() > 1) {
      return givenParts(values, proxies);
    }
    String value = values.isEmpty() ? Extractor.EVERYONE : values.getFirst().strip();
    Key address = proxies.keyOf(value);
    Set<Key> keys = new LinkedHashSet<>();
    for (Extractor part : combined ? parts.subList(0, 1) : parts) {
      if (!Extractor.ADDRESS.equals(part)) {
        keys.add(
            new Key(
                part.kind(),
                Extractor.GLOBAL.equals(part) ? Extractor.EVERYONE : part.canonical(value)));
      } else if (address == null) {
        // The application's own text under an address rule must not be shown as an address is.
        keys.add(new Key(Key.GIVEN, value));
      }
    }
    if (address != null) {
      keys.add(address);
    }
    return List.copyOf(keys);
  }

  /// The parts as they are given, and then with each address standing in for an absent part.
  private List<Key> givenParts(List<String> values, Proxies proxies) {
    List<String> plain = new ArrayList<>();
    List<String> standingIn = new ArrayList<>();
    long absent = 0;
    for (int i = 0; i < values.size(); i++) {
      Extractor part = combined && i < parts.size() ? parts.get(i) : null;
      String value = part == null ? values.get(i).strip() : part.canonical(values.get(i));
      Key network = proxies.keyOf(value);
      String grouped = network == null ? value : network.value();
      boolean address = !combined || Extractor.ADDRESS.equals(part);
      plain.add(address ? grouped : value);
      standingIn.add(grouped);
      absent = (absent << 1) | (network != null && !address ? 1 : 0);
    }
    return absent == 0
        ? List.of(combine(0, plain))
        : List.of(combine(0, plain), combine(absent, standingIn));
  }

  private static Key combine(long absent, List<String> values) {
    // Which parts the address stands in for is part of the kind, so no client can pose as it.
    Key.Kind kind =
        absent == 0 ? COMBINED : new Key.Kind("combined:" + absent, COMBINED.id() + absent);
    StringBuilder text = new StringBuilder();
    for (String value : values) {
      text.append(value.length()).append(':').append(value);
    }
    return new Key(kind, text.toString(), values.getFirst());
  }

  @Override
  public String toString() {
    return parts.stream()
        .map(String::valueOf)
        .collect(Collectors.joining(combined ? " + " : " | "));
  }
}
