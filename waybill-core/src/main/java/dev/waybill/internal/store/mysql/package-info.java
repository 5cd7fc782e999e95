/**
 * The store for MySQL and MariaDB. What runs for every event is a procedure, which the migrations define. What works on
 * sets of rows is statements from here, since procedures have no arrays.
 *
 * <p>InnoDB locks every row that a changing statement looks at, and scans a small table rather than use its index. So
 * a statement that changes several rows joins a list of their ids to the primary key, with {@code STRAIGHT_JOIN}.
 */
@NullMarked
package dev.waybill.internal.store.mysql;

import org.jspecify.annotations.NullMarked;
