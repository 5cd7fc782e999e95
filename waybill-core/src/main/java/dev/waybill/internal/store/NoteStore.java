package dev.waybill.internal.store;

import dev.waybill.internal.check.Names;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Collectors;

/** A set of names that is kept beside the accepted versions. Its consumer has a tab, which no guard's name has. */
public record NoteStore(Dialect db, String consumer, String mark) {

    /** In the node's own database: the tenants that were owed nothing when they got their own. Each goes with its tenant. */
    static NoteStore movedTenants(Dialect db) {
        return new NoteStore(db, "moved\t", String.valueOf(Names.TENANT_MARK));
    }

    /** In a tenant's database: the ids of the subscriptions that were paused in the node's own when it last followed that. */
    static NoteStore followedPauses(Dialect db) {
        return new NoteStore(db, "paused\t", "");
    }

    /** The id of a row in the store where the installation's subjects have their keys, if that is another's. */
    static NoteStore keyStoreMarkers(Dialect db) {
        return new NoteStore(db, "key store\t", "");
    }

    public Set<String> all(Connection connection) throws SQLException {
        return db
                .sql("SELECT {quoted key} FROM waybill_accepted_version WHERE consumer = ?", consumer)
                .all(connection, row -> Columns.text(row, 1))
                .stream()
                .map(key -> key.substring(mark.length()))
                .collect(Collectors.toSet());
    }

    public void add(Connection connection, String name) throws SQLException {
        db.sql("""
                INSERT INTO waybill_accepted_version (consumer, {quoted key}, version) VALUES (?, ?, 0)
                {upsert consumer, key} version = 0""", consumer, mark + name).execute(connection);
    }

    public void remove(Connection connection, String name) throws SQLException {
        db.sql("DELETE FROM waybill_accepted_version WHERE consumer = ? AND {quoted key} = ?", consumer, mark + name)
                .execute(connection);
    }
}
