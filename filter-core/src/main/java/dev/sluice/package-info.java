/**
 * Sluice's public API: {@link dev.sluice.RateLimiter} on its own, and the types that the servlet
 * filter and the JAX-RS feature share.
 */
@NullMarked
package dev.sluice;

import org.jspecify.annotations.NullMarked;
