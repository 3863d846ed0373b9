/** The demo that {@code mvn -q -Pdemo} starts. */
@NullMarked
package dev.sluice.examples.demo;

import org.jspecify.annotations.NullMarked;
