/// A Quarkus REST application that Sluice limits.
@NullMarked
package dev.sluice.examples.quarkus;

import org.jspecify.annotations.NullMarked;
