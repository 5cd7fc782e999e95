/** Keeps the books. */
@NullMarked
package dev.waybill.examples.shop.ledger;

import org.jspecify.annotations.NullMarked;
