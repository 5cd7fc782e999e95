/** How {@code waybill-testkit} drives a node. */
@NullMarked
package dev.waybill.internal.testkit;

import org.jspecify.annotations.NullMarked;
