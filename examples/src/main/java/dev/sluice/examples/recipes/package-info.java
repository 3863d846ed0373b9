/** The recipes of the manual. Tests run each of them. */
@NullMarked
package dev.sluice.examples.recipes;

import org.jspecify.annotations.NullMarked;
