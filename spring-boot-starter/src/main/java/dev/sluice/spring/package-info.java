/// Sluice in a Spring Boot servlet application. It reads the properties under `sluice`, and
/// [dev.sluice.spring.RateLimit] on controllers.
@NullMarked
package dev.sluice.spring;

import org.jspecify.annotations.NullMarked;
