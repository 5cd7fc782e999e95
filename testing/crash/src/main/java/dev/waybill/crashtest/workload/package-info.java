/** The two services under test, as they run in each child JVM. */
@NullMarked
package dev.waybill.crashtest.workload;

import org.jspecify.annotations.NullMarked;
