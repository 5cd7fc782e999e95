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

    /** The SQL of one migration, which also records it. */
    String script(int version);

    /** Commits. */
    Version version(Connection connection) throws SQLException;

    /** Commits. Runs a migration under a lock, and returns false if another node ran it first. */
    boolean migrate(Connection connection, int version) throws SQLException;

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
