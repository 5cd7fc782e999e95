package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.jdbc.Query;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements whose text and parameter types never change, so that the server plans them once. */
record Prepared(String text) {

    /** Nulls and times go as text, so the statement casts a time, and any other value that may be null. */
    Query with(@Nullable Object... values) {
        List<@Nullable Object> sent = new ArrayList<>(values.length);
        for (Object value : values) {
            sent.add(value instanceof Instant time ? time.toString() : value);
        }
        return new Query(PostgresDriver.INSTANCE, text, sent);
    }
}
