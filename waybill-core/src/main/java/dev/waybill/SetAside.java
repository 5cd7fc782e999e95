package dev.waybill;

import java.time.Instant;

/**
 * A message that an inbox could not take, and keeps for a person. {@link Operations#setAsideMessage} has its content.
 *
 * @param bodyBytes the size of its body as it came
 * @param cut whether its body or headers were too large to keep whole
 */
public record SetAside(long id, Instant receivedAt, String inbox, String reason, int bodyBytes, boolean cut) {}
