package dev.sluice.jaxrs;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lifts every rule of the feature, configured ones too, from a resource class, method or
 * sub-resource locator. A nearer {@link RateLimit} replaces it. A servlet filter's rules still
 * apply.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface NoRateLimit {}
