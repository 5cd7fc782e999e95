/** Borrowing connections, and lending them to users' code. */
@NullMarked
package dev.waybill.internal.jdbc;

import org.jspecify.annotations.NullMarked;
