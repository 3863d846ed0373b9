/// Reads access logs, and puts their requests in order.
@NullMarked
package dev.sluice.cli.log;

import org.jspecify.annotations.NullMarked;
