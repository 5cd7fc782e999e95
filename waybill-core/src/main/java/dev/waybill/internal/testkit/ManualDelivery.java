package dev.waybill.internal.testkit;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.NewEvent;
import dev.waybill.Occurrence;
import dev.waybill.internal.event.ReceivedEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a node's background work, for tests. Such a node starts no thread and registers no subscription by
 * itself. {@code waybill-testkit} is built on this, and is what tests should use.
 */
public interface ManualDelivery {

    /** Called before the node writes anything, if something other than tests has used the tables. It throws to refuse. */
    void approve(UsedTables tables);

    /** Called as the node starts. */
    void attach(Controls controls);

    /** Called before that. The node itself publishes no occurrence, so that no test depends on the time of day. */
    default void attach(List<? extends Recurring> schedules) {}

    /** An event that no node has stored, for calling a listener directly. */
    static <T> ExternalEvent<T> event(NewEvent described, T payload, Instant now, long version, int attempt) {
        return ReceivedEvent.madeUp(described, payload, now, version, attempt);
    }

    /** One of the node's schedules. */
    interface Recurring {

        String name();

        /** Its first occurrence after a time. */
        Occurrence after(Instant time, @Nullable Instant previous);

        NewEvent event(Occurrence occurrence);
    }

    /** With this kind, the node keeps its events in memory and has no tables. */
    interface InMemory extends ManualDelivery {

        /** Stands in for the database's clock. */
        Instant now();
    }

    /**
     * The node's engine, run on the caller's thread. It is for one thread at a time, and no other node may be at work on
     * its tables. A database's error is a {@link dev.waybill.WaybillException}.
     */
    interface Controls {

        /** <b>Deletes every event and subscription in the tables.</b> Nothing is delivered until {@link #reset}. */
        void empty();

        /** Does {@link #empty}, and then registers this node's subscriptions, each with one lane. */
        void reset();

        /**
         * Until the next reset, repeats every delivery as a crash at its worst moment would: after the listener has
         * returned or the broker has confirmed, and before that is on record.
         */
        void repeatDeliveries();

        /**
         * Delivers what is due, and what that publishes. It runs no retry, however short its delay.
         *
         * @throws IllegalStateException if this thread is in a transaction, or listeners never stop publishing
         */
        void deliver();

        /** Brings all that waits forward by this time, and delivers. Each retry that is then due runs once. */
        void skip(Duration time);

        /** The event type that a class names. */
        String typeOf(Class<?> payloadClass);

        /**
         * The events that match a type pattern, in order: those that are committed, and then those of this thread's
         * transaction if a {@link dev.waybill.spi.TransactionManager} knows of one. Incoming events are among them. Sealed values
         * are opened, unless the class is {@code byte[]}.
         */
        <T> List<Event<T>> published(String pattern, Class<T> payloadClass);

        /** Likewise for the events that are scheduled, soonest first. Their time is when they are due. */
        <T> List<Event<T>> scheduled(String pattern, Class<T> payloadClass);

        /**
         * Why a stored payload could not be read, once for each of this node's classes that it does not fit.
         *
         * @throws IllegalArgumentException if no listener takes the type as a class, and the builder names none for it
         */
        List<String> misfits(String type, int version, byte[] payload);

        /** When the next scheduled event is due, by the database's clock. */
        Optional<Duration> nextScheduled();

        /** The deliveries whose last attempt failed, in the events' order. */
        List<Setback> setbacks();

        /** Each listener's first group that has failed since the last call. Conflicts do not count. */
        List<FailedGroup> takeFailedGroups();
    }

    /**
     * Events that failed in one transaction, and then ran alone.
     *
     * @param error with its stack trace and causes
     */
    record FailedGroup(String subscription, int events, String error) {}

    /**
     * Tables that may be in real use.
     *
     * @param url the connection's, which may hold a password
     * @param location the schema and the prefix, in words
     * @param age the time since they were installed
     */
    record UsedTables(String url, String location, Duration age) {}

    /** An event that a subscription is to retry, or has given up on. */
    interface Setback {

        String subscription();

        /** Whether the subscription is paused, so that no retry runs. */
        boolean paused();

        Event<byte[]> event();

        /** How many are spent. */
        int attempts();

        /** With its stack trace and causes. */
        String error();

        /** When the retry is due, or null if the event is FAILED. */
        @Nullable
        Duration dueIn();

        /** For how long its attempts have found the service down, or null if the last one did not. */
        @Nullable
        Duration outage();
    }
}
