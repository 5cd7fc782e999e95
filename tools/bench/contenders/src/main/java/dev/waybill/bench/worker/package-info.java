/** A contender's JVM, and how the benchmark talks to it. */
@NullMarked
package dev.waybill.bench.worker;

import org.jspecify.annotations.NullMarked;
