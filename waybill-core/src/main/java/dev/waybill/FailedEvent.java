package dev.waybill;

import java.time.Instant;

/** An event that a subscription has stopped trying. It holds back its key until a person retries or skips it. */
public interface FailedEvent {

    String subscription();

    EventSummary event();

    int attempts();

    /** The last error with its stack trace and causes, cut at 8 KiB. Its first line is the gist. */
    String error();

    Instant failedAt();
}
