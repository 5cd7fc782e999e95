/**
 * What the engine needs from a database. A store holds SQL and no policy. Each kind of database implements the interfaces
 * here, which are its hot paths and its {@link dev.waybill.internal.store.Dialect}. The classes hold the statements that
 * all kinds share.
 */
@NullMarked
package dev.waybill.internal.store;

import org.jspecify.annotations.NullMarked;
