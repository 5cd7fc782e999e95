package dev.waybill.spring.bank;

import dev.waybill.EventKey;
import dev.waybill.EventType;

@EventType("bank.posted")
public record Posted(@EventKey String account, String note) {}
