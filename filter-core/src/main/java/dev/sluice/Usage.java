package dev.sluice;

import java.time.Duration;

/// What a key has used of one limit, as a usage page shows it. A lockout is no part of it.
///
/// @param limit the limit as one would write it, such as `1000/calendar-day`
/// @param count the limit's count, or a bucket's burst
/// @param used more than the count if the key is in debt, or its limit was lowered
/// @param remaining what is left; never negative
/// @param resetAfter the time until nothing is used
public record Usage(String limit, long count, long used, long remaining, Duration resetAfter) {}
