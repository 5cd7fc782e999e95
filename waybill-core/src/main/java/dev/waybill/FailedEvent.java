package dev.waybill;

import java.time.Instant;

/** An event that a subscription has stopped trying. It holds back its key until a person retries or skips it. */
public interface FailedEvent {

    String subscription();

    /** Its place in the log. */
    long position();

    /** The event, with its payload as stored. */
    Event<byte[]> event();

    int attempts();

    /** The last error with its causes, cut at 8 KiB. */
    String error();

    Instant failedAt();
}
