/// An adapter for the JDK's own HTTP server, written against `dev.sluice.spi` alone.
@NullMarked
package dev.sluice.examples.httpserver;

import org.jspecify.annotations.NullMarked;
