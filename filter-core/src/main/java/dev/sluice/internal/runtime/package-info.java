/** Starts, reloads and stops a filter or feature. Adapters begin here. Internal. */
@NullMarked
package dev.sluice.internal.runtime;

import org.jspecify.annotations.NullMarked;
