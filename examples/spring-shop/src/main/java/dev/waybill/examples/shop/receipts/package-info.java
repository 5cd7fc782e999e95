/** Mails a receipt for each payment. */
@NullMarked
package dev.waybill.examples.shop.receipts;

import org.jspecify.annotations.NullMarked;
