package dev.sluice.examples.quarkus;

import dev.sluice.jaxrs.RateLimitFeature;
import jakarta.ws.rs.ext.Provider;

/// Switches Sluice on. Its settings are in `application.properties`.
@Provider
public class Limits extends RateLimitFeature {}
