/** Sluice as a Jakarta Servlet filter: see {@link dev.sluice.servlet.RateLimitFilter}. */
@NullMarked
package dev.sluice.servlet;

import org.jspecify.annotations.NullMarked;
