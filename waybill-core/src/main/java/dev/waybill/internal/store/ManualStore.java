package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only a node under test does. No other node may be at work on the tables. */
public interface ManualStore {

    /** The tables of events and subscriptions, without their prefix. */
    List<String> TABLES = List.of(
            "outbox",
            "scheduled",
            "log",
            "key",
            "pending",
            "claim",
            "accepted_version",
            "dropped",
            "action",
            "set_aside",
            "stale",
            "pruned_claims",
            "blind_index",
            "cursor",
            "subscription_type",
            "subscription_name",
            "subscription");

    /** How much later a held retry is due. No real delay is half as long. */
    Duration HOLD = Duration.ofDays(365_000);

    /** How long {@link #empty} waits for a transaction that a test has left open. */
    int LOCK_WAIT_SECONDS = 5;

    /** Commits. Leaves the tables as the migrations made them, but for the settings, and marks them as for tests. */
    void empty(Connection connection) throws SQLException;

    boolean isForTests(Connection connection) throws SQLException;

    /** Commits. Takes that mark away, as a real node does when it starts. */
    void endTests(Connection connection) throws SQLException;

    Use use(Connection connection) throws SQLException;

    /** Commits. Gives each subscription one lane. Their cursors must all be at the start. */
    void mergeLanes(Connection connection) throws SQLException;

    /** Commits. Keeps the retries that are due after this time from running. */
    void holdRetries(Connection connection, Instant after) throws SQLException;

    /** Commits. Undoes {@link #holdRetries}. */
    void releaseRetries(Connection connection) throws SQLException;

    /** Commits. Makes retries and scheduled events due sooner, and outages older. */
    void bringForward(Connection connection, Duration time) throws SQLException;

    /** The whole log, in order. This and the other reads join the transaction that is open. */
    List<StoredEvent> log(Connection connection) throws SQLException;

    /** In order. They have no position. */
    List<StoredEvent> outbox(Connection connection) throws SQLException;

    /** Soonest first. They have no position, and their time is when they are due. */
    List<StoredEvent> scheduled(Connection connection) throws SQLException;

    /** The pending events that have an error, in the log's order. */
    List<Troubled> troubled(Connection connection) throws SQLException;

    /**
     * How far the tables have been used.
     *
     * @param used whether any of {@link #TABLES} has a row, or events were pruned
     * @param age the time since they were installed
     */
    record Use(boolean used, Duration age) {}

    /**
     * A pending event whose last attempt failed.
     *
     * @param dueIn null if it is FAILED
     * @param outage for how long its attempts have found the service down, if they have
     */
    record Troubled(
            String subscription,
            boolean paused,
            int attempts,
            String error,
            @Nullable Duration dueIn,
            @Nullable Duration outage,
            StoredEvent event) {}
}
