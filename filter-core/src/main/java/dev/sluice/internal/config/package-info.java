/**
 * Reads settings from every source, and turns them into rules or into one list of faults. Internal.
 */
@NullMarked
package dev.sluice.internal.config;

import org.jspecify.annotations.NullMarked;
