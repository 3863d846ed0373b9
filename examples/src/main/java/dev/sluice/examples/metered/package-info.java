/// An API that is paid by the word, as a servlet and as a Jakarta REST resource. Its rule is in
/// `recipes/metered-api.properties`.
@NullMarked
package dev.sluice.examples.metered;

import org.jspecify.annotations.NullMarked;
