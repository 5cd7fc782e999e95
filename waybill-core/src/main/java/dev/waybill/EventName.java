package dev.waybill;

/** Names an event: by its source and id, which are its identity, and its type. Its sealed values are bound to all three. */
public record EventName(String source, String id, String type) {}
