package dev.sluice.examples.quarkus;

import dev.sluice.jaxrs.RateLimitFeature;
import io.quarkus.arc.profile.UnlessBuildProfile;
import jakarta.ws.rs.ext.Provider;

/// Switches Sluice on. Its settings are in `application.properties`.
@Provider
@UnlessBuildProfile("own-feature")
public class Limits extends RateLimitFeature {}
