package dev.waybill.examples.shop.orders;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

@EventType("order.expired")
public record OrderExpired(@EventKey long orderNumber, BigDecimal amount) {}
