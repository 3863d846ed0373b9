/** Counts decisions, tells listeners, and logs at a bounded rate. Internal. */
@NullMarked
package dev.sluice.internal.monitor;

import org.jspecify.annotations.NullMarked;
