/** The PostgreSQL store. Its hot paths are functions, which the migrations define. */
@NullMarked
package dev.waybill.internal.store.postgres;

import org.jspecify.annotations.NullMarked;
