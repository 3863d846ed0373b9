package dev.sluice.internal.config;

import java.util.Map;

/**
 * A rule that an annotation defines or names.
 *
 * @param name the same on every node, in lower case, and safe in a header, page or log
 * @param source the annotated class or method, for messages
 * @param settings the rule's settings, or none if it names a configured rule
 */
public record Declaration(String name, String source, Map<String, String> settings) {}
