/** A small double-entry accounting core. Start reading at {@link dev.waybill.examples.ledger.Ledger}. */
@NullMarked
package dev.waybill.examples.ledger;

import org.jspecify.annotations.NullMarked;
