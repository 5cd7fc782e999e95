package dev.waybill.examples.invoicing;

import dev.waybill.EventKey;
import dev.waybill.EventType;

/** What crosses the broker. Its key is the customer, so each customer's invoices are booked in order. */
@EventType("billing.invoice.issued")
public record InvoiceIssued(int number, @EventKey String customer, long cents, Buyer buyer) {}
