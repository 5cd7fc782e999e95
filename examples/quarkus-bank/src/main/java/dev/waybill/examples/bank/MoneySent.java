package dev.waybill.examples.bank;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;

/** The money has left one account, and is on its way to the other. */
@EventType("bank.money.sent")
public record MoneySent(String from, @EventKey String to, BigDecimal amount) {}
