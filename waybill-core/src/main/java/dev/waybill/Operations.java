package dev.waybill;

import java.util.List;

/** What an operator can see and do. It works on every subscription in the database, whichever node serves it. */
public interface Operations {

    /** A subscription's FAILED events, oldest first, up to a limit of 1 to 1,000. */
    List<FailedEvent> failed(String subscription, int limit);

    /** Gives a FAILED event a new set of attempts. False if it is no longer FAILED. */
    boolean retry(FailedEvent event);

    /** Gives up on a FAILED event, on record, and lets its key go on. False if it is no longer FAILED. */
    boolean skip(FailedEvent event, String reason);
}
