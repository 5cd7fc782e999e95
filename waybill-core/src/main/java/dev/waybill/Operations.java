package dev.waybill;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What an operator can see and do. It works on every subscription in the database, whichever node serves it. A name
 * that no subscription has is an {@link IllegalArgumentException}. Limits are from 1 to 1,000.
 *
 * <p>Changes are recorded as {@link Action}s. Those that touch a subscription's lanes wait for its running
 * transactional listeners, so do not make them from inside one.
 */
public interface Operations {

    /** The same operations, recorded under this person's name. The default is the process's user. */
    Operations as(String actor);

    Status status();

    /** What became of the events with this id, from any source. */
    Trace trace(String eventId);

    /**
     * What became of a key's events, newest first.
     *
     * @param before a position to page on from, or {@link Long#MAX_VALUE} for the first page, which also has the events
     *     that are not in the log yet
     */
    Trace traceKey(String key, long before, int limit);

    /**
     * The events in the log that a subscription has still to deal with, oldest first. One call looks at a bounded
     * stretch of the log, so a page can be short or empty and not be the last.
     *
     * @param after 0, or the last page's {@link Queued#next}
     */
    Queued queued(String subscription, long after, int limit);

    /** The event at a position of the log, with its payload, unless it was pruned. */
    Optional<Event<byte[]>> event(long position);

    /** FAILED events by subscription and error, the largest group first. The selection's limit is on the groups. */
    List<FailureGroup> failureGroups(Failures selection);

    /** FAILED events, oldest first: 100 unless the selection has a limit. */
    List<FailedEvent> failed(Failures selection);

    /** Gives FAILED events a new set of attempts, and returns how many. */
    int retry(Failures selection);

    /** Gives up on FAILED events, on record, and lets their keys go on. Returns how many. */
    int skip(Failures selection, String reason);

    /** A subscription's oldest FAILED events. */
    default List<FailedEvent> failed(String subscription, int limit) {
        return failed(Failures.of(subscription).limit(limit));
    }

    /** False if the event is no longer FAILED. */
    default boolean retry(FailedEvent event) {
        return retry(Failures.only(event)) > 0;
    }

    /** False if the event is no longer FAILED. */
    default boolean skip(FailedEvent event, String reason) {
        return skip(Failures.only(event), reason) > 0;
    }

    /**
     * The messages that inboxes have set aside, oldest first.
     *
     * @param after 0, or the last id of the page before
     */
    List<SetAside> setAside(long after, int limit);

    /** Like {@link #setAside(long, int)}, for one inbox. */
    List<SetAside> setAside(String inbox, long after, int limit);

    /** A message that was set aside, as it came, unless it is gone. */
    Optional<IncomingMessage> setAsideMessage(long id);

    /**
     * Offers a message that was set aside to its inbox again, as this node has it set up. Its age no longer counts.
     *
     * @return what became of it, or nothing if it was already gone
     * @throws IllegalArgumentException if this node does not have that inbox
     * @throws IllegalStateException if it still cannot be read, with the reason; it then stays set aside
     */
    Optional<Intake.Outcome> takeIn(long id);

    /** Deletes a message that was set aside, on record. False if it was already gone. */
    boolean discard(long id, String reason);

    /** Stops delivery on every node. Running transactions end first; running external calls go on to their end. */
    void pause(String subscription);

    void resume(String subscription);

    void pauseAll();

    void resumeAll();

    /**
     * Says that an external listener may already have sent the events that it is owed now, as after a restore. Each is
     * then treated as one whose outcome is unknown.
     */
    void doubt(String subscription);

    /** Changes the name that it is shown under. Nodes that use an earlier name keep working. */
    void rename(String subscription, String newName);

    /** Splits a transactional listener's or a relay's lanes until there are so many, up to 64. */
    void addLanes(String subscription, int total);

    /**
     * Removes a type pattern. Pending events that are then unwanted are skipped, on record; it returns how many. Take
     * the pattern out of the code first, or the next start asks for it again. An external listener must be paused.
     */
    int narrow(String subscription, String pattern);

    /** Removes a subscription, with its backlog and its FAILED events. It must be paused or unattended. */
    void remove(String subscription);

    /**
     * Has a subscription read the log again, and returns how many positions it goes back.
     *
     * @throws IllegalArgumentException if the log no longer reaches that far
     */
    long replay(Replay replay);

    /** Prunes now all that may go, and returns how many rows went. */
    long prune();

    /** Forgets a finished key's version, so that its next event, if any, is version 1. False if it had none. */
    boolean forgetKey(String key);

    /**
     * What operators did, newest first.
     *
     * @param before an action's id to page on from, or {@link Long#MAX_VALUE}
     */
    List<Action> actions(long before, int limit);

    /**
     * FAILED events whose errors begin alike, but for numbers, UUIDs and quoted values.
     *
     * @param error the common first line, as {@link Failures#inGroup} takes it
     * @param waitingBehind how many events their keys hold back
     */
    record FailureGroup(
            String subscription,
            String error,
            long count,
            long waitingBehind,
            Instant firstFailed,
            Instant lastFailed) {}

    /**
     * A page of a subscription's queue.
     *
     * @param next where to page on from, or 0 at the end
     */
    record Queued(List<EventSummary> events, long next) {}

    /** One change by an operator. The reason is empty if the action takes none. An inbox counts as a subscription here. */
    record Action(
            long id, Instant at, String actor, String action, String subscription, String detail, String reason) {}
}
