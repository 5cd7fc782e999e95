/** Judges a run from the workload's own records. It uses only the JDK, and knows none of Waybill's tables. */
@NullMarked
package dev.waybill.crashtest.check;

import org.jspecify.annotations.NullMarked;
