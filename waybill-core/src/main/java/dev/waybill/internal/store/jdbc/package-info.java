/** Writing statements, running them and reading their rows, for every kind of database. */
@NullMarked
package dev.waybill.internal.store.jdbc;

import org.jspecify.annotations.NullMarked;
