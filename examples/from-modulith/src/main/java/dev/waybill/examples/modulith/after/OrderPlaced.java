package dev.waybill.examples.modulith.after;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

@EventType("order.placed")
record OrderPlaced(@EventKey int orderId, BigDecimal amount) {}
