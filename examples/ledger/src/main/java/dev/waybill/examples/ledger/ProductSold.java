package dev.waybill.examples.ledger;

import dev.waybill.EventKey;
import dev.waybill.EventType;

/** Goods were sold. One product's sales reach the stock in the order they were made. */
@EventType("sales.product.sold")
public record ProductSold(String saleId, @EventKey String sku, int quantity) {}
