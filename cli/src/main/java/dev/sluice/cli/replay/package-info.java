/// Plays logged requests to the rules, and counts what they do.
@NullMarked
package dev.sluice.cli.replay;

import org.jspecify.annotations.NullMarked;
