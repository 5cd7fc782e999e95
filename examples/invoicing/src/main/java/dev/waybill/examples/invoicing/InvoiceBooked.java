package dev.waybill.examples.invoicing;

import dev.waybill.EventType;

/** Accounting's own event. It has no key, because the portal takes invoices in any order. */
@EventType("accounting.invoice.booked")
public record InvoiceBooked(int number, long cents) {}
