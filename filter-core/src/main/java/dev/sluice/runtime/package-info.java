/** Starts, reloads and stops a filter or feature. Adapters begin here. Internal. */
@NullMarked
package dev.sluice.runtime;

import org.jspecify.annotations.NullMarked;
