package dev.waybill;

import java.time.Instant;

/**
 * An event that a subscription has stopped trying. It holds back its key until a person retries or skips it.
 *
 * @param error the last error with its stack trace and causes, cut at 8 KiB; its first line is the gist
 */
public record FailedEvent(String subscription, EventSummary event, int attempts, String error, Instant failedAt) {}
