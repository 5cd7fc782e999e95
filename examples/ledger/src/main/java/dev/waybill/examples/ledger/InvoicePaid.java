package dev.waybill.examples.ledger;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

/** Money came in for an invoice, in part or in full. One invoice's payments are posted in the order they were made. */
@EventType("sales.invoice.paid")
public record InvoicePaid(String paymentId, @EventKey String invoiceId, BigDecimal amount, String bankAccount) {}
