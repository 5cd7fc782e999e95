package dev.waybill.examples.invoicing;

import dev.waybill.EventType;
import dev.waybill.Sensitive;

/** Accounting's own event, which needs no schema file. It has no key, because the portal takes invoices in any order. */
@EventType("accounting.invoice.booked")
public record InvoiceBooked(
        int number,
        long cents,
        @Sensitive(blindIndex = true) String taxId) {}
