package dev.waybill.spi;

/** Lets a test deliver on its own thread, in place of the node's background work. */
public interface ManualDelivery {}
