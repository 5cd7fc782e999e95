package dev.waybill.internal.inbox;

import dev.waybill.Intake.Outcome;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** The last step for messages that are claimed: it drops the stale ones, and writes the others to the outbox. */
record Storing(Store store, Connection connection, Instant now, Appender outbox) {

    /** One write is one statement, which the database must take in whole. */
    static final int BYTES_PER_WRITE = 8 << 20;

    /** Writes events, and answers with nothing if the database would not take them. */
    interface Appender {
        Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException;
    }

    List<Outcome> store(List<Candidate> candidates) throws SQLException {
        BitSet stale = new Versions(store, connection, now).dropStale(candidates);
        write(IntStream.range(0, candidates.size())
                .filter(i -> !stale.get(i))
                .mapToObj(i -> candidates.get(i).event())
                .toList());
        return IntStream.range(0, candidates.size())
                .mapToObj(i -> stale.get(i) ? Outcome.STALE : Outcome.STORED)
                .toList();
    }

    private void write(List<OutgoingEvent> events) throws SQLException {
        int from = 0;
        long bytes = 0;
        for (int i = 0; i < events.size(); i++) {
            OutgoingEvent event = events.get(i);
            bytes += event.payload().length
                    + Objects.requireNonNullElse(event.headers(), "").length();
            if (bytes >= BYTES_PER_WRITE || i == events.size() - 1) {
                if (outbox.append(connection, events.subList(from, i + 1)).isEmpty()) {
                    throw new SQLException("The database is read-only.");
                }
                from = i + 1;
                bytes = 0;
            }
        }
    }
}
