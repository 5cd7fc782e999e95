/** What the engine needs from a database. A store holds SQL and no policy. */
@NullMarked
package dev.waybill.internal.store;

import org.jspecify.annotations.NullMarked;
