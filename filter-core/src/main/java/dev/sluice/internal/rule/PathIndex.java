package dev.sluice.internal.rule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the values whose patterns match a path, in a time that does not grow with the others. */
final class PathIndex<T> {
  private static final class Node<T> {
    final Map<String, Node<T>> children = new HashMap<>();
    final List<T> exact = new ArrayList<>(0);
    final List<T> open = new ArrayList<>(0);
    @Nullable Node<T> anyChild;
  }

  private final Node<T> root = new Node<>();
  private final Map<String, List<T>> extensions = new HashMap<>();
  private int longestExtension;
  private boolean empty = true;

  /** Adds a pattern, before the index is shared. */
  void put(PathPattern pattern, T value) {
    empty = false;
    String extension = pattern.extension();
    if (extension != null) {
      extensions.computeIfAbsent(extension, e -> new ArrayList<>()).add(value);
      longestExtension = Math.max(longestExtension, extension.length());
      return;
    }
    Node<T> node = root;
    for (String segment : pattern.segments()) {
      if (PathPattern.isVariable(segment)) {
        node.anyChild = node.anyChild == null ? new Node<>() : node.anyChild;
        node = node.anyChild;
      } else {
        node = node.children.computeIfAbsent(segment, s -> new Node<>());
      }
    }
    (pattern.open() ? node.open : node.exact).add(value);
  }

  /** The matches under either of a request's paths. The list may be shared: do not change it. */
  List<T> find(Subject request) {
    if (empty) {
      return List.of();
    }
    if (root.children.isEmpty()
        && root.anyChild == null
        && root.exact.isEmpty()
        && extensions.isEmpty()) {
      return root.open;
    }
    String inner = request.applicationPath();
    return inner == null ? find(request.path()) : join(find(inner), find(request.path()));
  }

  /** The matches, the most specific first: by segment, fixed before variable, and endings last. */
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
    if (node.children.isEmpty() && node.anyChild == null) {
      return node.open;
    }
    int slash = path.indexOf('/', at + 1);
    int end = slash < 0 ? path.length() : slash;
    Node<T> child = node.children.get(path.substring(at + 1, end));
    List<T> found = child == null ? List.of() : walk(child, path, end);
    if (node.anyChild != null) {
      found = join(found, walk(node.anyChild, path, end));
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
