package dev.sluice.cli.replay;

/// A plan of a rule, whose limits are the rule's demands in `[from, to)`.
///
/// @param number its place among the plans of all rules
record Plan(int number, RuleTally rule, int from, int to) {}
