package dev.waybill.examples.shop.orders;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.util.UUID;

@EventType("order.payment-due")
record PaymentDue(@EventKey UUID orderId) {}
