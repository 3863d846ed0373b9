/// For whoever writes an adapter or a store. Applications need only `dev.sluice`.
@NullMarked
package dev.sluice.spi;

import org.jspecify.annotations.NullMarked;
