/** Addresses, and who the client is behind proxies. Nothing here asks DNS. Internal. */
@NullMarked
package dev.sluice.internal.net;

import org.jspecify.annotations.NullMarked;
