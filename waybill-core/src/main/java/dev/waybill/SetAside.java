package dev.waybill;

import java.time.Instant;

/** A message that an inbox could not take, and keeps for a person. {@link Operations#setAsideMessage} has its content. */
public interface SetAside {

    long id();

    Instant receivedAt();

    String inbox();

    String reason();

    /** The size of its body as it came. */
    int bodyBytes();

    /** Whether its body or headers were too large to keep whole. */
    boolean cut();
}
