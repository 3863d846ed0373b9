/** One request's way through the rules, and the headers and refusal that it gets. Internal. */
@NullMarked
package dev.sluice.internal.http;

import org.jspecify.annotations.NullMarked;
