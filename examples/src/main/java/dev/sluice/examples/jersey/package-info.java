/** A Jersey application, which the demo serves under /jersey. */
@NullMarked
package dev.sluice.examples.jersey;

import org.jspecify.annotations.NullMarked;
