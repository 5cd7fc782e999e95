package dev.waybill.examples.shop.orders;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;
import java.util.UUID;

@EventType("order.placed")
public record OrderPlaced(@EventKey UUID orderId, BigDecimal amount) {}
