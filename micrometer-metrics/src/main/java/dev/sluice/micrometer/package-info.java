/** Sluice's decisions as Micrometer counters. */
@NullMarked
package dev.sluice.micrometer;

import org.jspecify.annotations.NullMarked;
