package dev.waybill.examples.shop.orders;

import dev.waybill.EventKey;
import dev.waybill.EventType;

@EventType("order.payment-due")
record PaymentDue(@EventKey long orderNumber) {}
