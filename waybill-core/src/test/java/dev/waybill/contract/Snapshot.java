package dev.waybill.contract;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A copy of the tables that delivery changes. Going back to it undoes every commit since, as a failover may. */
record Snapshot(Engine engine, TestDatabase db, String name) {

    private static final List<String> TABLES =
            List.of("cursor", "pending", "claim", "dropped", "accepted_version", "sequencer", "outbox", "log", "key");

    /** Nothing may be changing them meanwhile. */
    static Snapshot take(Engine engine, TestDatabase db, String name) {
        Snapshot snapshot = new Snapshot(engine, db, name);
        for (String table : TABLES) {
            db.execute("CREATE TABLE %s_%s AS SELECT %s FROM waybill_%2$s"
                    .formatted(name, table, snapshot.columns(table)));
        }
        return snapshot;
    }

    void restore() throws SQLException {
        String identities = engine == Engine.POSTGRESQL ? "OVERRIDING SYSTEM VALUE" : "";
        try (Connection connection = db.begin()) {
            for (String table : TABLES) {
                Jdbc.execute(connection, "DELETE FROM waybill_" + table);
                Jdbc.execute(
                        connection,
                        "INSERT INTO waybill_%s (%s) %s SELECT * FROM %s_%1$s"
                                .formatted(table, columns(table), identities, name));
            }
            connection.commit();
        }
    }

    private String columns(String table) {
        boolean postgres = engine == Engine.POSTGRESQL;
        return String.join(
                ", ", db.rows("""
                SELECT concat('%s', column_name, '%1$s') FROM information_schema.columns
                WHERE table_schema = %s AND table_name = 'waybill_%s' AND coalesce(generation_expression, '') = ''
                ORDER BY ordinal_position""".formatted(postgres ? "" : "`", postgres ? "current_schema()" : "DATABASE()", table)));
    }
}
