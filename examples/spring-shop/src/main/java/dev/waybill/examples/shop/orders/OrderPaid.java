package dev.waybill.examples.shop.orders;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

@EventType("order.paid")
public record OrderPaid(@EventKey long orderNumber, BigDecimal amount, String email) {}
