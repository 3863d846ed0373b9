/**
 * The Redis store. {@code RedisStore} turns charges into calls, {@code Router} picks the server,
 * its {@code Link} sends together the calls that are waiting, and {@code store.lua} decides them.
 */
@NullMarked
package dev.sluice.redis;

import org.jspecify.annotations.NullMarked;
