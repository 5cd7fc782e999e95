package dev.waybill.examples.modulith.before;

import java.math.BigDecimal;

record OrderPlaced(int orderId, BigDecimal amount) {}
