package dev.sluice.internal.rule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the values whose patterns match a path, in time linear in the path. Other patterns cost
 * nothing, except those with a wildcard in a segment that the path has reached.
 */
public final class PathIndex<T> {
  private static final class Node<T> {
    final Map<String, Node<T>> children = new HashMap<>();
    final List<T> exact = new ArrayList<>(0);
    final List<T> open = new ArrayList<>(0);
    // Segments with a star or a variable, those with most fixed characters first.
    final List<Wildcard<T>> wildcards = new ArrayList<>(0);

    Node<T> child(String segment) {
      boolean variable = PathPattern.isVariable(segment);
      if (!variable && !segment.contains("*")) {
        return children.computeIfAbsent(segment, _ -> new Node<>());
      }
      Glob glob = Glob.of(variable ? "*" : segment);
      for (Wildcard<T> known : wildcards) {
        if (known.glob.equals(glob)) {
          return known.node;
        }
      }
      Wildcard<T> added = new Wildcard<>(glob, new Node<>());
      wildcards.add(added);
      wildcards.sort(Comparator.comparingInt(wildcard -> -wildcard.fixedCharacters()));
      return added.node;
    }

    boolean isLeaf() {
      return children.isEmpty() && wildcards.isEmpty();
    }
  }

  private record Wildcard<T>(Glob glob, Node<T> node) {
    int fixedCharacters() {
      return glob.toString().replace("*", "").length();
    }
  }

  private final Node<T> root = new Node<>();
  private final Map<String, List<T>> extensions = new HashMap<>();
  private int longestExtension;
  private boolean empty = true;

  /** Adds a pattern, before the index is shared. */
  public void put(PathPattern pattern, T value) {
    empty = false;
    String extension = pattern.extension();
    if (extension != null) {
      extensions.computeIfAbsent(extension, e -> new ArrayList<>()).add(value);
      longestExtension = Math.max(longestExtension, extension.length());
      return;
    }
    Node<T> node = root;
    for (String segment : pattern.segments()) {
      node = node.child(segment);
    }
    (pattern.open() ? node.open : node.exact).add(value);
  }

  /** The matches under either of a request's paths. The list may be shared: do not change it. */
  public List<T> find(ClientRequest request) {
    if (empty) {
      return List.of();
    }
    if (matchesAllAlike()) {
      return root.open;
    }
    List<T> found = find(request.path());
    List<String> others = request.server().otherPaths();
    for (int i = others.size() - 1; i >= 0; i--) {
      found = join(find(others.get(i)), found);
    }
    return found;
  }

  /** Adds the matches of the path as it was sent, on which an application may route. */
  public List<T> findHoweverRouted(ClientRequest request) {
    List<T> found = find(request);
    String sent = matchesAllAlike() ? null : request.server().pathWithDots();
    return sent == null ? found : join(found, find(sent));
  }

  /** Whether there is a match, whichever way the application takes the dots in the path. */
  public boolean coversHoweverRouted(ClientRequest request) {
    if (find(request).isEmpty()) {
      return false;
    }
    String sent = request.server().pathWithDots();
    return sent == null || !find(sent).isEmpty();
  }

  private boolean matchesAllAlike() {
    return root.isLeaf() && root.exact.isEmpty() && extensions.isEmpty();
  }

  /** The matches, the most specific first: by segment, fixed before wild, and endings last. */
  List<T> find(String path) {
    List<T> found = walk(root, path, path.length() == 1 ? 1 : 0);
    int from = Math.max(0, path.length() - longestExtension);
    for (int dot = path.indexOf('.', from); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      found = join(found, extensions.getOrDefault(path.substring(dot), List.of()));
    }
    return found;
  }

  /** {@code at} is the slash before the next segment, or the end. */
  private List<T> walk(Node<T> node, String path, int at) {
    if (at == path.length()) {
      return join(node.exact, node.open);
    }
    if (node.isLeaf()) {
      return node.open;
    }
    int slash = path.indexOf('/', at + 1);
    int end = slash < 0 ? path.length() : slash;
    String segment = path.substring(at + 1, end);
    Node<T> child = node.children.get(segment);
    List<T> found = child == null ? List.of() : walk(child, path, end);
    for (Wildcard<T> wildcard : node.wildcards) {
      if (wildcard.glob.matches(segment)) {
        found = join(found, walk(wildcard.node, path, end));
      }
    }
    return join(found, node.open);
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    if (first.isEmpty() || second.isEmpty()) {
      return first.isEmpty() ? second : first;
    }
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }
}
