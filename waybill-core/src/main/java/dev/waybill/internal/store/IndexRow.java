package dev.waybill.internal.store;

/** An event's entry in the blind index. */
public record IndexRow(String id, String source, String entry) {}
