/** Times Sluice beside its peers. Run with {@code scripts/bench}. */
@NullMarked
package dev.sluice.bench;

import org.jspecify.annotations.NullMarked;
