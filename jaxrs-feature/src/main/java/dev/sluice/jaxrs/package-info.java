/** Sluice as a Jakarta REST feature: see {@link dev.sluice.jaxrs.RateLimitFeature}. */
@NullMarked
package dev.sluice.jaxrs;

import org.jspecify.annotations.NullMarked;
