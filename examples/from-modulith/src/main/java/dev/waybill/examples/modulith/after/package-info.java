/** The first release on Waybill. The code that publishes is unchanged. */
@NullMarked
package dev.waybill.examples.modulith.after;

import org.jspecify.annotations.NullMarked;
