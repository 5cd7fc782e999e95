/** Starting the contenders' JVMs, and keeping them warm between runs. */
@NullMarked
package dev.waybill.bench.jvm;

import org.jspecify.annotations.NullMarked;
