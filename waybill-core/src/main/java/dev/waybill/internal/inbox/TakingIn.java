package dev.waybill.internal.inbox;

import static dev.waybill.internal.store.QueueStore.NO_PLACE;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.sealing.NoKeys;
import dev.waybill.internal.sealing.SealedBody;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.QueueStore.Cause;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.QueueStore.QueueKey;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** A person takes in a set-aside message, whatever its age, in the open transaction. */
record TakingIn(Inboxes.Context context, Connection connection, Instant now, Entry entry) {

    /**
     * What became of it, and the queues to release after the commit.
     *
     * @param outcome SET_ASIDE if it turned out that its id is another event's
     */
    record Result(Outcome outcome, List<QueueKey> loosened) {}

    static IllegalStateException stays(long id, String reason) {
        return new IllegalStateException("Message " + id + " stays set aside. " + reason);
    }

    Result run(Function<String, InboxSettings> inboxes, String actor) throws SQLException {
        try {
            Kept kept = store().inboxes().find(connection, entry.id()).orElseThrow();
            return admit(Waiting.restore(kept).orElseGet(() -> readAgain(inboxes.apply(kept.inbox()), kept)), actor);
        } catch (SealException | NoKeys e) {
            throw new IllegalStateException("Message " + entry.id() + " stays set aside. " + e.getMessage(), e);
        }
    }

    private Result admit(Candidate read, String actor) throws SQLException {
        Claims claims = new Claims(store().intake(), connection, Instant.MIN);
        claims.lookUp(List.of(read.label()));
        if (claims.isRepeat(read.label())) {
            return done(read, Outcome.DUPLICATE, actor);
        }
        requireTurn(read.label());
        Candidate candidate = entry.cause() == Cause.KNOWN_ID ? renamed(read) : read;
        claims.take(List.of(candidate));
        Claims.Verdict verdict = claims.judge(candidate);
        if (verdict == Claims.Verdict.NEW) {
            Storing storing = new Storing(context.store(), connection, now, context.outbox()::append);
            return done(candidate, storing.store(List.of(candidate)).get(0), actor);
        }
        claims.settle();
        if (verdict == Claims.Verdict.REPEAT) {
            return done(candidate, Outcome.DUPLICATE, actor);
        }
        // The person has not been told of this, and it may be a repeat that was read by other fields.
        store().queues().setCause(connection, entry.id(), Cause.KNOWN_ID, Claims.KNOWN_ID);
        return new Result(Outcome.SET_ASIDE, List.of());
    }

    /** One that is in no queue, because it is a copy or its key was unknown, may only pass messages that came later. */
    private void requireTurn(Label read) throws SQLException {
        boolean queued = entry.place() != NO_PLACE;
        Label label = queued ? entry.label() : read;
        Holds holds = new Holds(store().queues(), connection);
        holds.lock(List.of(label));
        long first = holds.first(label).map(Entry::id).orElse(entry.id());
        if (queued ? first != entry.id() : first < entry.id() && holds.placeOfSound(label) != NO_PLACE) {
            throw stays(entry.id(), "It waits behind message " + first + ". Take that in or discard it first.");
        }
    }

    /** Listeners too know an event by its id. The other event's claim is renewed, since it leads a repeat to this one's. */
    private Candidate renamed(Candidate candidate) throws SQLException {
        store().inboxes().renewClaim(connection, candidate.identity());
        String id = Claims.ownId(candidate.event().id(), Claims.fingerprint(candidate.label()));
        return candidate.with(context.resealing().withId(connection, candidate.event(), id));
    }

    private Result done(Candidate candidate, Outcome outcome, String actor) throws SQLException {
        store().inboxes().remove(connection, List.of(entry.id()));
        String detail = "message " + entry.id() + ", as event "
                + Text.quote(candidate.event().id()) + ": " + outcome;
        store().actions().add(connection, actor, "take in", candidate.inbox(), detail, "");
        return new Result(
                outcome,
                Stream.of(entry.label(), candidate.label())
                        .flatMap(label -> Stream.ofNullable(label.queue()))
                        .distinct()
                        .toList());
    }

    private Candidate readAgain(InboxSettings inbox, Kept kept) {
        if (kept.cut()) {
            throw new IllegalStateException("Message " + entry.id()
                    + " was too large to keep whole. Have it sent again, and discard this part.");
        }
        IncomingMessage message = Keeping.restore(kept, new SealedBody(context.protection(), kept.inbox())::open);
        Arrival arrival =
                Arrival.of(inbox, message, context.maxPayloadBytes(), context.publishPipeline(), () -> connection);
        if (arrival.reason() != null) {
            throw stays(entry.id(), arrival.reason());
        }
        return Candidate.of(inbox, arrival.message(), Objects.requireNonNull(arrival.event()));
    }

    private Store store() {
        return context.store();
    }
}
