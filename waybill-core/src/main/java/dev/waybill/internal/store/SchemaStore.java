package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The migrations, and what is stored about the installation as a whole. */
public interface SchemaStore {

    /** The schema and prefix, for messages. */
    String location();

    /** What a role needs to run a node, for messages. */
    String neededGrants();

    /** Throws a {@link dev.waybill.SetupException} unless the server can take payloads of this size. */
    default void requireRoomFor(int payloadBytes) {}

    /** The schema that the tables are in, which is never null here, and their prefix. */
    TableNames names();

    /** The SQL of the migrations after one version and up to another, which also records them. */
    String script(int installed, int target);

    /** The SQL that creates lost routines again, or nothing where only a backup can. */
    default String repairScript(Inventory lost) {
        return "";
    }

    /** Commits. */
    Version version(Connection connection) throws SQLException;

    /** Commits. What a schema of this version should have and does not, as after a partial dump. */
    Inventory lost(Connection connection, int version) throws SQLException;

    /** Commits. Under a lock, runs the migrations that are still missing and repairs what it can. Returns their number. */
    int migrate(Connection connection, int target) throws SQLException;

    /** Commits. */
    Installation installation(Connection connection) throws SQLException;

    /** What tells this installation from others, and from its copies as far as that can be told. */
    String identity(Connection connection) throws SQLException;

    /** The database that the connection is in, where a connection reaches others too. It does not ask the server. */
    default String databaseOf(Connection connection) throws SQLException {
        return "";
    }

    /** Whether the connection reaches this installation from a database that has another. */
    default boolean isInAnother(Connection connection) throws SQLException {
        return false;
    }

    /** Commits. */
    void setLimits(Connection connection, Installation changed) throws SQLException;

    /** How {@code waybill_publish} finds a payload of the wrong shape. */
    ShapeChecks shapeChecks();

    /** Commits. What a move to another database has left out of step. It takes one round trip and no lock. */
    List<Inconsistency> inconsistencies(Connection connection) throws SQLException;

    /** Makes sure that the table's next number does no harm. The caller holds the registry. */
    void mendSequence(Connection connection, Inconsistency behind) throws SQLException;

    /**
     * A number that has come further than it can have.
     *
     * @param subscription the id of one that is past the log's head, or null for a table that is past its sequence
     * @param name that of the subscription or the table
     * @param limit the log's head, or the last number drawn
     */
    record Inconsistency(@Nullable Integer subscription, String name, long reached, long limit) {

        public static Inconsistency read(ResultSet row) throws SQLException {
            Long id = Columns.optionalLong(row, 1);
            return new Inconsistency(
                    id == null ? null : id.intValue(), Columns.text(row, 2), row.getLong(3), row.getLong(4));
        }
    }

    /**
     * How far the schema is migrated.
     *
     * @param installed the last migration applied, or 0
     * @param oldestCode the lowest schema version that code must know to run here
     */
    record Version(int installed, int oldestCode) {}

    /** The settings that all nodes and SQL publishers share. */
    record Installation(String source, int maxPayloadBytes, Duration logRetention, Duration claimRetention) {

        public static Installation read(ResultSet row) throws SQLException {
            return new Installation(
                    Columns.text(row, 1),
                    row.getInt(2),
                    Duration.ofMillis(row.getLong(3)),
                    Duration.ofMillis(row.getLong(4)));
        }
    }
}
