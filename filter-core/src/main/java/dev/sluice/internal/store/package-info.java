/** Where usage is kept: the store contract, and the store in memory. Internal. */
@NullMarked
package dev.sluice.internal.store;

import org.jspecify.annotations.NullMarked;
