package dev.sluice.spi;

import java.util.Map;

/// A rule that an annotation defines or names.
///
/// @param name the same on every node, in lower case, and safe in a header, page or log
/// @param origin the annotated class or method, for messages
/// @param settings the rule's settings, or none if it names a configured rule
public record DeclaredRule(String name, String origin, Map<String, String> settings) {}
