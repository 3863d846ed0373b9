package dev.sluice.internal.config;

import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an adapter knows of where it runs.
 *
 * @param application the context path, or another name for the application
 * @param name the filter's or feature's name
 * @param source what messages call the inline settings, such as "init-param of filter x"
 * @param settings the inline settings
 * @param classLoader the application's
 * @param webFiles finds a file such as {@code /WEB-INF/x}, where there is a web application
 * @param jaxrs whether this is the feature, which has annotations, and no default file in WEB-INF
 */
public record Host(
    String application,
    String name,
    String source,
    Map<String, String> settings,
    ClassLoader classLoader,
    Function<String, Optional<URL>> webFiles,
    boolean jaxrs) {}
