package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;

/** The query that writes one event to the outbox, in place of any that waits under its id. */
final class AppendOne {

    private AppendOne() {}

    /**
     * It takes {@link OutgoingEvent#appendArguments}, of which the last is the condition's. Unless that holds, it changes
     * nothing and returns no row.
     */
    static String where(String condition) {
        return """
                SELECT waybill_append(id, own_id, source, type, key, occurred_at, content_type, headers, payload)
                FROM (
                    SELECT e.*, CASE WHEN own_id THEN waybill_cancel(source, id) END
                    FROM (VALUES (?, ?::boolean, ?, ?, ?, ?::timestamptz, ?, ?, ?::bytea))
                        e (id, own_id, source, type, key, occurred_at, content_type, headers, payload)
                    WHERE %s OFFSET 0
                ) freed""".formatted(condition);
    }
}
