/** Limits, and the arithmetic that holds a key to them. Internal. */
@NullMarked
package dev.sluice.internal.algorithm;

import org.jspecify.annotations.NullMarked;
