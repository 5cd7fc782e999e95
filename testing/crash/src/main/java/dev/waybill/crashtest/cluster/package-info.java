/** The servers and the child JVMs, and the operator who looks after them. */
@NullMarked
package dev.waybill.crashtest.cluster;

import org.jspecify.annotations.NullMarked;
