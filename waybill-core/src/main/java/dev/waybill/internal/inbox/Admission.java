package dev.waybill.internal.inbox;

import static dev.waybill.internal.store.QueueStore.NO_PLACE;

import dev.waybill.Intake.Outcome;
import dev.waybill.internal.sealing.Resealing;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.IntakeStore.Start;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.QueueStore.Cause;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.QueueStore.QueueKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of each message of a batch, in the open transaction. It locks queues of set-aside messages, then
 * claims, then senders' versions, then keys, each in sorted order, so that consumers do not deadlock.
 */
final class Admission {

    /** A message, and its event unless it is refused. */
    record Offer(Arrival arrival, Label label, @Nullable Candidate candidate) {

        static Offer of(InboxSettings inbox, Arrival arrival) {
            OutgoingEvent event = arrival.event();
            if (event == null || arrival.reason() != null) {
                return new Offer(arrival, new Labels(inbox, arrival).label(), null);
            }
            Candidate candidate = Candidate.of(inbox, arrival.message(), event);
            return new Offer(arrival, candidate.label(), candidate);
        }
    }

    /** The outcomes in the messages' order, and the queues to release after the commit. */
    record Result(List<Outcome> outcomes, Set<QueueKey> loosened) {}

    private final Inboxes.Context context;
    private final InboxSettings inbox;
    private final Connection connection;
    private final Start start;
    private final InboxStore store;
    private final Holds holds;
    private final Claims claims;
    private final List<Candidate> passed = new ArrayList<>();
    private boolean knowsMarks;

    Admission(Inboxes.Context context, InboxSettings inbox, Connection connection, Start start) {
        this.context = context;
        this.inbox = inbox;
        this.connection = connection;
        this.start = start;
        this.store = context.store().inboxes();
        this.holds = new Holds(context.store().queues(), connection);
        this.claims = new Claims(context.store().intake(), connection, start.oldest());
    }

    Result admit(List<Offer> offers) throws SQLException {
        if (start.anySetAside()) {
            holds.lock(offers.stream().map(Offer::label).toList());
        }
        claims.take(offers.stream()
                .flatMap(offer -> Stream.ofNullable(offer.candidate()))
                .toList());
        claims.lookUp(offers.stream()
                .filter(offer -> offer.candidate() == null)
                .map(Offer::label)
                .toList());
        List<Outcome> outcomes = new ArrayList<>();
        for (Offer offer : offers) {
            outcomes.add(decide(offer));
        }
        claims.settle();
        Iterator<Outcome> stored = new Storing(context.store(), connection, start.now(), context.outbox()::append)
                .store(passed)
                .iterator();
        outcomes.replaceAll(outcome -> outcome == Outcome.STORED ? stored.next() : outcome);
        return new Result(List.copyOf(outcomes), holds.loosened());
    }

    private Outcome decide(Offer offer) throws SQLException {
        Candidate candidate = offer.candidate();
        if (candidate == null) {
            return refuse(
                    offer, Cause.REFUSED, Objects.requireNonNull(offer.arrival().reason()));
        }
        Label label = offer.label();
        Claims.Verdict verdict = claims.judge(candidate);
        Label waiting = holds.waiting(label).orElse(null);
        if (waiting != null && verdict != Claims.Verdict.REPEAT) {
            boolean same = Objects.equals(waiting.type(), label.type()) && Objects.equals(waiting.key(), label.key());
            verdict = same ? Claims.Verdict.REPEAT : Claims.Verdict.KNOWN_ID;
        }
        return switch (verdict) {
            case REPEAT -> Outcome.DUPLICATE;
            case KNOWN_ID -> refuse(offer, Cause.KNOWN_ID, Claims.KNOWN_ID);
            case TOO_OLD -> refuse(offer, Cause.REFUSED, Claims.tooOld(candidate));
            case NEW -> passOrQueue(candidate);
        };
    }

    private Outcome passOrQueue(Candidate candidate) throws SQLException {
        long place = holds.placeOfSound(candidate.label());
        if (place == NO_PLACE) {
            claims.keep(candidate);
            passed.add(candidate);
            return Outcome.STORED;
        }
        learnMarks();
        Resealing resealing = context.resealing();
        Kept kept = Waiting.keep(candidate.with(resealing.upToDate(connection, candidate.event())));
        return setAside(kept, candidate.label(), Cause.WAITING, place);
    }

    /** A copy of an event that is stored already has nothing to hold its key for. */
    private Outcome refuse(Offer offer, Cause cause, String reason) throws SQLException {
        learnMarks();
        Label label = offer.label();
        long place = claims.isRepeat(label) ? NO_PLACE : holds.placeOfRefused(label);
        return setAside(Keeping.keep(inbox, offer.arrival(), reason, context), label, cause, place);
    }

    private Outcome setAside(Kept kept, Label label, Cause cause, long place) throws SQLException {
        long id = store.setAside(connection, kept, label, cause, place);
        holds.add(new Entry(id, label, cause, place, kept.reason(), start.now(), kept.bodyBytes()));
        return Outcome.SET_ASIDE;
    }

    /** The outbox turns away what was sealed by outdated marks, and the set-aside table does not. */
    private void learnMarks() throws SQLException {
        if (!knowsMarks) {
            context.resealing().reload(connection);
            knowsMarks = true;
        }
    }
}
