/** The example WAR. Its limits are all in web.xml. */
@NullMarked
package dev.sluice.examples.war;

import org.jspecify.annotations.NullMarked;
