/// Reaches the MBeans of a running application.
@NullMarked
package dev.sluice.cli.attach;

import org.jspecify.annotations.NullMarked;
