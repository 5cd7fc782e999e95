/** Which runs are made, and in which order. */
@NullMarked
package dev.waybill.bench.schedule;

import org.jspecify.annotations.NullMarked;
