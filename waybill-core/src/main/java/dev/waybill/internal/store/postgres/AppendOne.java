package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.OutgoingEvent;

/** The query that writes one event to the outbox, in place of any that waits under its id. */
final class AppendOne {

    private AppendOne() {}

    /**
     * It takes {@link OutgoingEvent#appendArguments}, of which the last is the condition's. Unless that holds, it changes
     * nothing and returns no row. The row has the transaction's ticket, and what {@code waybill_claim_id} said of the id.
     */
    static String where(String condition) {
        return """
                SELECT CASE claim
                       WHEN 'new' THEN waybill_append(id, false, source, type, key, occurred_at, content_type, headers, payload)
                       ELSE pg_current_xact_id()::text::bigint END, claim
                FROM (
                    SELECT e.*, CASE WHEN own_id THEN waybill_claim_id(source, id, type, key, true) ELSE 'new' END AS claim
                    FROM (VALUES (?, ?::boolean, ?, ?, ?, ?::timestamptz, ?, ?, ?::bytea))
                        e (id, own_id, source, type, key, occurred_at, content_type, headers, payload)
                    WHERE %s OFFSET 0
                ) claimed""".formatted(condition);
    }
}
