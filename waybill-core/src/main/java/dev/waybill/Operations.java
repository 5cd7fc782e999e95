package dev.waybill;

import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.node.Databases;
import dev.waybill.spi.Sealer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What an operator can see and do. It works on every subscription in the database, whichever node serves it. A name
 * that no subscription has is an {@link IllegalArgumentException}. Limits are from 1 to 1,000.
 *
 * <p>Changes are recorded as {@link Action}s. Those that touch a subscription's lanes wait for its running
 * transactional listeners, so do not make them from inside one. A call that only reads gives up on a database that is
 * silent for a minute.
 *
 * <p>Only Waybill implements this interface and those that it returns.
 */
public interface Operations {

    /** Like {@link #open(DataSource, String, String)}, for the default schema and prefix. */
    static Operations open(DataSource dataSource) {
        return open(dataSource, null, null);
    }

    /**
     * The operations without a node, for a tool. Nothing is started, migrated or registered, and there is nothing to
     * close. Each call borrows one connection.
     *
     * @param schema as for {@link WaybillBuilder#schema}, or null for the default
     * @param prefix as for {@link WaybillBuilder#prefix}, or null for the default
     * @throws SetupException if Waybill is not installed there, its schema does not fit, or the role may not read it
     */
    static Operations open(DataSource dataSource, @Nullable String schema, @Nullable String prefix) {
        return Databases.operations(Arguments.required("dataSource", dataSource), schema, prefix);
    }

    /** The same operations, recorded under this person's name. The default is the process's user. */
    Operations as(String actor);

    /**
     * The same operations, on one tenant's events and messages alone. What would change a whole subscription or the
     * installation throws an {@link IllegalStateException}, but a subscription can be paused, resumed and replayed for the
     * tenant. If this node serves a database of the tenant's own, they work on that whole database.
     *
     * @param tenant empty for the events that have none
     */
    default Operations forTenant(String tenant) {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /** Customers' webhook endpoints: every tenant's, unless one was chosen. Changes are recorded. It has no keyring. */
    default Endpoints endpoints() {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /** Pausing, firing and removing the schedules of recurring events. */
    default Schedules schedules() {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /**
     * Removes a tenant's events, messages, claims and versions, in small batches and on record. What it is still owed is
     * never delivered, so every subscription must be paused for it first. Afterwards it is like a tenant that never was.
     *
     * @return how many events and messages there were
     */
    default long removeTenant(String tenant, String reason) {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /** The database's clock. */
    Instant now();

    Status status();

    /** How many events reached the log lately, in up to 1,000 steps of one second to 31 days. */
    Throughput throughput(Duration step, int steps);

    /** Events in the log. Only traces also see those that are scheduled or still in the outbox. */
    EventPage events(EventSearch search);

    /** What became of the events with this id, from any source, and then of the messages that inboxes did not store. */
    Trace trace(String eventId);

    /**
     * What became of a key's events, newest first.
     *
     * @param before a position to page on from, or {@link Long#MAX_VALUE} for the first page, which also has the events
     *     that are not in the log yet, and the messages that inboxes have dropped as stale or set aside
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
     * Like {@link #setAsideMessage}, with a body that is {@linkplain SetAside#sealed sealed} opened by the keyring.
     *
     * @throws SealException if the keyring does not open it
     */
    default Optional<IncomingMessage> openSetAsideMessage(long id, Sealer keyring) {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /** What keeps {@link #takeIn} from trying this message here, in whole sentences, or nothing. */
    default Optional<String> whyNotTakeIn(long id) {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /**
     * Offers a message that was set aside to its inbox again, as this node has it set up. Its age no longer counts.
     * One that was set aside because its id is another event's gets an id of its own. The messages that waited behind it
     * have gone on by the time this returns.
     *
     * @return what became of it, or nothing if it was already gone
     * @throws IllegalArgumentException if this node does not have that inbox
     * @throws IllegalStateException if it cannot go on yet, with the reason; it then stays set aside
     */
    Optional<Intake.Outcome> takeIn(long id);

    /** Deletes a message that was set aside, on record, and lets those behind it go on. False if it was already gone. */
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
     * Has a subscription read the log again, and returns how many positions it goes back. A rebuild counts from
     * the furthest that it has ever come. Each key stays in order, so a FAILED event that now has older ones to wait
     * for is tried again after them, unless its outside call may have been made.
     *
     * @throws IllegalArgumentException if the log no longer reaches that far
     */
    long replay(Replay replay);

    /**
     * Says what {@link #replay} would do now, and changes nothing. It reads the log from the replay's start to the end.
     *
     * @throws IllegalArgumentException if the log no longer reaches that far
     */
    default ReplayPreview preview(Replay replay) {
        throw new UnsupportedOperationException("Only Waybill implements Operations.");
    }

    /** Prunes now all that may go, and returns how many rows went. */
    long prune();

    /** How many events {@link #prune} would remove now. With over 500,000 old events pending, it is an estimate. */
    long prunable();

    /**
     * Changes the stored windows. A node that is started with one of its own changes it back.
     *
     * @param log as for {@link WaybillBuilder#logRetention}
     * @param claims as for {@link WaybillBuilder#claimRetention}
     */
    void setRetention(Duration log, Duration claims);

    /** Forgets a finished key's version, so that its next event, if any, is version 1. False if it had none. */
    boolean forgetKey(String key);

    /**
     * What operators did, newest first.
     *
     * @param before an action's id to page on from, or {@link Long#MAX_VALUE}
     */
    List<Action> actions(long before, int limit);

    /** What a replay would do. It counts only the subscription's own events, and none that it is owed anyway. */
    interface ReplayPreview {
        /** The position at which it begins. */
        long from();

        /** What {@link #replay} would return. */
        long positions();

        /** How many events would run. */
        long events();

        /** The first of them. */
        @Nullable
        EventSummary first();

        /** Those of them that have been applied before. For a relay, those that it has passed before. */
        long repeated();

        /** Those of them that were skipped or have expired. */
        long skippedReturning();

        long skippedLeftOut();

        /** Those of them that are FAILED. */
        long failedReturning();

        long failedLeftOut();

        /** Whether it would be refused, because it rebuilds an external listener that is not paused or is still calling. */
        boolean mustPauseFirst();

        /** The counts in whole sentences, for whoever is to agree to it. */
        List<String> consequences();
    }

    /**
     * FAILED events whose errors begin alike, but for quoted values and words with digits. An HTTP status, a host, an SQL state
     * and the name of a table, a column or a constraint do tell errors apart.
     */
    interface FailureGroup {

        String subscription();

        /** The common first line, as {@link Failures#inGroup} takes it. */
        String error();

        /** The first line as the oldest of them has it, with its values. */
        default String example() {
            return error();
        }

        long count();

        /** How many events their keys hold back. */
        long waitingBehind();

        Instant firstFailed();

        Instant lastFailed();
    }

    /** A page of a subscription's queue. */
    interface Queued {

        List<EventSummary> events();

        /** Where to page on from, or 0 at the end. */
        long next();

        /** On the last page: the oldest of its events that no node has moved to the log yet, up to the limit. */
        default List<EventSummary> inOutbox() {
            return List.of();
        }
    }

    /** One change by an operator. */
    interface Action {

        long id();

        Instant at();

        String actor();

        String action();

        /** The subscription, the inbox or the schedule. It is empty for a change to the whole installation. */
        String subscription();

        String detail();

        /** It is empty if the action takes none. */
        String reason();
    }
}
