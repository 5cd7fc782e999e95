package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Stored payloads and their index entries, wherever an event is. */
public interface PayloadStore {

    /** In the order that an event passes through them, so that a walk in this order misses none. */
    enum Table {
        SCHEDULED,
        OUTBOX,
        LOG
    }

    /** Which events. */
    sealed interface Filter {}

    record WithKey(String key) implements Filter {}

    record WithEntry(List<String> entries) implements Filter {}

    /** Those whose payloads have this text. */
    record Containing(String text) implements Filter {}

    /** Those of a type that have no index entry. */
    record Unindexed(String type) implements Filter {}

    /** An event's row. Its number is its position, or before the log its seq. */
    record Row(Table table, long number, String id, String source, String type) {}

    /** The first of those whose numbers are past {@code after}, and at most {@code through}. */
    List<Row> rows(Connection connection, Table table, Filter filter, long after, long through, int limit)
            throws SQLException;

    /** The number of the row that is so many past {@code after}. Empty if there are fewer. */
    Optional<Long> numberAhead(Connection connection, Table table, long after, int rows) throws SQLException;

    /** Empty if the row has moved on or gone. */
    Optional<byte[]> payload(Connection connection, Row row) throws SQLException;

    /** The whole event, with the row's number as its position. Empty if the row has moved on or gone. */
    Optional<StoredEvent> event(Connection connection, Row row) throws SQLException;

    /** Not for the outbox, which the sequencer copies without a lock. False if the row has moved on or gone. */
    boolean replacePayload(Connection connection, Row row, byte[] payload) throws SQLException;

    /** Overwrites each error that is kept for an event of the log. It leaves text, which shows that there was an attempt. */
    void replaceErrors(Connection connection, long position, String text) throws SQLException;

    List<String> entriesOf(Connection connection, String id, String source) throws SQLException;

    /** The rows that have one of these entries. */
    List<SealedTypeStore.IndexRow> withEntries(Connection connection, List<String> entries) throws SQLException;

    void removeEntriesOf(Connection connection, String id, String source) throws SQLException;

    /** The first entry that sorts at or after this text. */
    Optional<String> firstEntryFrom(Connection connection, String text) throws SQLException;

    long countEntries(Connection connection, String from, String before) throws SQLException;
}
