/// Running Sluice: each request's admission, and start, reload, JMX and stop.
@NullMarked
package dev.sluice.internal.engine;

import org.jspecify.annotations.NullMarked;
