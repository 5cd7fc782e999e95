/** Two services: {@link Billing} issues invoices, and {@link Accounting} books them and files them with a portal. */
@NullMarked
package dev.waybill.examples.invoicing;

import org.jspecify.annotations.NullMarked;
