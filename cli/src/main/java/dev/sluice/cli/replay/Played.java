package dev.sluice.cli.replay;

import dev.sluice.spi.Rehearsal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A request that the rules have decided.
///
/// @param exchange null if the request did not reach the application
record Played(long second, @Nullable LoggedExchange exchange, List<Rehearsal.Step> steps) {}
