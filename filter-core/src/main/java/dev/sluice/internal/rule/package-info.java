/**
 * Rules: which requests they apply to, on which key, at what cost and under which plan. Internal.
 */
@NullMarked
package dev.sluice.internal.rule;

import org.jspecify.annotations.NullMarked;
