package dev.waybill.internal.store.postgres;

import dev.waybill.SetupException;
import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;

/** Waybill on PostgreSQL. */
public final class PostgresStore {

    private static final Prepared ENCODING = new Prepared("SHOW server_encoding");
    private static final Prepared DEFAULT_SCHEMA = new Prepared("""
            SELECT coalesce(
                (SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                 WHERE c.oid = to_regclass(? || 'migration')),
                current_schema(), '')""");

    private PostgresStore() {}

    /** The store for the database that the connection leads to. It leaves a transaction open. */
    public static Store open(Connection connection, TableNames names) throws SQLException {
        String encoding = ENCODING.with().one(connection, row -> row.getString(1));
        if (!encoding.equals("UTF8")) {
            throw new SetupException("The database's encoding is " + encoding
                    + ", which cannot hold every key and id. Use a database created with ENCODING 'UTF8'.");
        }
        if (names.schema() != null) {
            return of(names);
        }
        String schema = DEFAULT_SCHEMA.with(names.prefix()).one(connection, row -> row.getString(1));
        if (schema.isEmpty()) {
            throw new SetupMistake(
                    SetupMistake.Kind.NO_SCHEMA,
                    "The connection's search_path has no schema that this role may use.",
                    "Name one with the setting schema, or grant USAGE on one in the path.");
        }
        return of(names.inSchema(schema));
    }

    /** Whether the connection's transaction has used a table or taken a lock. */
    public static boolean isAtWork(Connection connection) throws SQLException {
        return PostgresSessions.isAtWork(connection);
    }

    /** The store for these names, in {@code public} if they have no schema. */
    public static Store of(TableNames names) {
        PostgresDialect db = new PostgresDialect(Objects.requireNonNullElse(names.schema(), "public"), names.prefix());
        return new Store(
                db,
                new PostgresSchema(db),
                new PostgresPublishing(db),
                new PostgresLog(db),
                new PostgresLanes(db),
                new PostgresLeases(db),
                new PostgresPending(db),
                new PostgresIntake(db),
                new PostgresRequests(db),
                new PostgresPruning(db),
                new PostgresSessions(db));
    }
}
