package dev.waybill.examples.invoicing;

import java.util.List;

/** Personal data. The schema of {@link InvoiceIssued} marks each field. */
public record Buyer(String name, String taxId, List<String> address) {}
