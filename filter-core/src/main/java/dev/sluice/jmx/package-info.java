/** What operators see through JMX. */
@NullMarked
package dev.sluice.jmx;

import org.jspecify.annotations.NullMarked;
