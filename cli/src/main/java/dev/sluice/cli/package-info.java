/// The `sluice` command: its options, and its output as text, JSON and HTML.
@NullMarked
package dev.sluice.cli;

import org.jspecify.annotations.NullMarked;
