/** The work that every contender is given. */
@NullMarked
package dev.waybill.bench.work;

import org.jspecify.annotations.NullMarked;
