/// Finds the annotations that speak for a method, and reads them as rules.
@NullMarked
package dev.sluice.internal.annotation;

import org.jspecify.annotations.NullMarked;
