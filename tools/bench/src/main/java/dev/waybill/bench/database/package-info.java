/** The tables of a run, what they show afterwards, and the servers that hold them. */
@NullMarked
package dev.waybill.bench.database;

import org.jspecify.annotations.NullMarked;
