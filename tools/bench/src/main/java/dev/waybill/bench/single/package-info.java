/** Measures of Waybill alone, which run in the benchmark's own JVM. */
@NullMarked
package dev.waybill.bench.single;

import org.jspecify.annotations.NullMarked;
