/// Sluice as a Tomcat Valve: see [dev.sluice.tomcat.RateLimitValve].
@NullMarked
package dev.sluice.tomcat;

import org.jspecify.annotations.NullMarked;
