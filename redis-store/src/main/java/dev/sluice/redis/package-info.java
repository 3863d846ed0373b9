/// The Redis store.
///
/// `RedisStore` turns charges into calls, and `Router` finds each call's `Shard`. The shard's
/// `Batcher` sends together the calls that are waiting, over a `Connection`, and `store.lua`
/// decides them. `Connector` is where connections come from.
@NullMarked
package dev.sluice.redis;

import org.jspecify.annotations.NullMarked;
