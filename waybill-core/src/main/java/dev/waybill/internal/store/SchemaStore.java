package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** The migrations, and what is stored about the installation as a whole. */
public interface SchemaStore {

    /** The schema and prefix, for messages. */
    String location();

    /** What a role needs to run a node, for messages. */
    String neededGrants();

    /** Throws a {@link dev.waybill.SetupException} unless the server can take payloads of this size. */
    void requireRoomFor(int payloadBytes);

    /** The schema that the tables are in, which is never null here, and their prefix. */
    TableNames names();

    /** The SQL of the migrations after one version and up to another, which also records them. */
    String script(int installed, int target);

    /** The SQL that creates lost routines again, or nothing where only a backup can. */
    String repairScript(Inventory lost);

    /** Commits. */
    Version version(Connection connection) throws SQLException;

    /** Commits. What a schema of this version should have and does not, as after a partial dump. */
    Inventory lost(Connection connection, int version) throws SQLException;

    /** Commits. Under a lock, runs the migrations that are still missing and repairs what it can. Returns their number. */
    int migrate(Connection connection, int target) throws SQLException;

    /** Commits. */
    Installation installation(Connection connection) throws SQLException;

    /** Commits. */
    void setLimits(Connection connection, Installation changed) throws SQLException;

    /**
     * How far the schema is migrated.
     *
     * @param installed the last migration applied, or 0
     * @param oldestCode the lowest schema version that code must know to run here
     */
    record Version(int installed, int oldestCode) {}

    /** The settings that all nodes and SQL publishers share. */
    record Installation(String source, int maxPayloadBytes, Duration logRetention, Duration claimRetention) {}
}
