package dev.waybill.contract;

import static dev.waybill.Intake.Outcome.DUPLICATE;
import static dev.waybill.Intake.Outcome.SET_ASIDE;
import static dev.waybill.Intake.Outcome.STORED;
import static dev.waybill.contract.Messages.versioned;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Trace;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A message that is set aside holds back the later ones of its key. */
class HeldKeyTest extends Contract {

    private Intake intake;
    private Operations operations;

    @Test
    void laterMessagesWaitAndGoOnUnchangedOnceTheFirstIsDiscardedWithoutANode() {
        Queue<Event<byte[]>> seen = new ConcurrentLinkedQueue<>();
        Waybill waybill = start(node().inbox(Inbox.named("in"))
                .inbox(Inbox.named("other"))
                .listener(applying("l", (event, tx) -> seen.add(event))));
        intake = waybill.intake("in");
        operations = Operations.open(db.pool(2));
        Instant time = Instant.now().truncatedTo(ChronoUnit.MICROS);
        IncomingMessage third = IncomingMessage.of(
                Messages.attributes("3", "partitionkey", "k", "keyversion", "3", "time", "" + time, "subject", "é"),
                Map.of("trace", "t"),
                "image/png",
                new byte[] {0, -1});

        assertThat(intake.accept(List.of(keyed("1", "k"), broken("2", "k"), third)))
                .containsExactly(STORED, SET_ASIDE, SET_ASIDE);
        assertThat(intake.accept(List.of(
                        keyed("4", "k"),
                        third,
                        keyed("1", "k"),
                        keyed("j", "j"),
                        Messages.of("bank", "partitionkey", "k", "source", "urn:bank"))))
                .containsExactly(SET_ASIDE, DUPLICATE, DUPLICATE, STORED, STORED);
        assertThat(waybill.intake("other").accept(keyed("elsewhere", "k"))).isEqualTo(STORED);

        long first = ids().get(0);
        assertThat(operations.setAside(0, 10))
                .extracting(
                        each -> each.key() + " " + each.waiting() + " " + each.behind() + " " + each.waitingBehind())
                .containsExactly("k false 0 2", "k true " + first + " 0", "k true " + first + " 0");
        assertThat(fate(waybill, "4", "in").state()).isEqualTo(Trace.State.SET_ASIDE);
        assertThat(fate(waybill, "4", "in").error()).contains("behind message " + first);
        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.operations().takeIn(ids().get(2)))
                .withMessageContaining("behind message " + first);

        assertThat(operations.discard(first, "junk")).isTrue();

        assertThat(ids()).isEmpty();
        assertThat(intake.accept(List.of(keyed("5", "k"), third))).containsExactly(STORED, DUPLICATE);
        awaitOnceInOrder("l", 7);
        assertThat(applied("l")).containsSubsequence("1", "3", "4", "5");
        assertThat(seen)
                .filteredOn(event -> event.id().equals("3"))
                .singleElement()
                .satisfies(event -> {
                    assertThat(event)
                            .extracting(
                                    Event::source,
                                    Event::type,
                                    Event::key,
                                    Event::time,
                                    Event::contentType,
                                    Event::incoming)
                            .containsExactly("urn:shop", TYPE, "k", time, "image/png", true);
                    assertThat(event.senderVersion()).hasValue(3);
                    assertThat(event.headers()).isEqualTo(Map.of("trace", "t", "ce-subject", "é"));
                    assertThat(event.payload()).containsExactly(0, -1);
                });
    }

    @Test
    void takingInLetsTheKeyGoOnAsFarAsTheNextThatNeedsAPersonAndCopiesHoldNothing() {
        open(Inbox.named("in").dropStale());
        intake.accept(List.of(
                large("1"), versioned("3", "k", 3), large("1"), versioned("2", "k", 2), large("4"), keyed("5", "k")));
        List<Long> ids = ids();
        Operations roomier = start(node().publishOnly()
                        .maxPayloadBytes(2 << 20)
                        .inbox(Inbox.named("in").dropStale()))
                .operations();

        assertThat(roomier.takeIn(ids.get(0))).hasValue(STORED);

        assertThat(ids()).containsExactly(ids.get(2), ids.get(4), ids.get(5));
        assertThat(roomier.takeIn(ids.get(4))).hasValue(STORED);
        assertThat(intake.accept(List.of(large("4"), keyed("6", "k")))).containsExactly(SET_ASIDE, STORED);
        assertThat(roomier.takeIn(ids.get(2))).hasValue(DUPLICATE);
        awaitApplied("l", "1", "3", "4", "5", "6");
        assertThat(operations.trace("2").events().get(0).fates().get(0).state()).isEqualTo(Trace.State.STALE);
    }

    @Test
    void aCorrectedMessageTakesThePlaceOfTheOneWithItsIdOrVersion() {
        open(Inbox.named("in"));
        intake.accept(List.of(
                versioned("", "k", 1),
                keyed("2", "k"),
                broken("3", "k"),
                keyed("4", "k"),
                broken("5", "k"),
                keyed("6", "k")));
        List<Long> ids = ids();

        assertThat(intake.accept(keyed("3", "k"))).isEqualTo(SET_ASIDE);
        assertThat(operations.discard(ids.get(2), "corrected")).isTrue();
        assertThat(intake.accept(versioned("1", "k", 1))).isEqualTo(STORED);
        assertThat(intake.accept(keyed("5", "k"))).isEqualTo(STORED);

        awaitApplied("l", "1", "2", "3", "4", "5", "6");
        assertThat(ids()).containsExactly(ids.get(0), ids.get(4));
    }

    @Test
    void aLongQueueGoesOnInOrderWhileConsumersAddToIt() throws Exception {
        Waybill waybill = start(node().inbox(Inbox.named("in")).publishOnly());
        intake = waybill.intake("in");
        operations = waybill.operations();
        int queued = bulk(2600);
        intake.accept(List.of(broken("a", "k0"), broken("b", "k1")));
        List<Long> heads = ids();
        assertThat(intake.accept(numbered("k0", 0, queued))).containsOnly(SET_ASIDE);

        inParallel(4, worker -> {
            if (worker < 2) {
                return operations.discard(heads.get(worker), "junk");
            }
            // Both offer everything, as after a rebalance.
            for (int from = 0; from < 100; from += 5) {
                List<IncomingMessage> batch = new ArrayList<>(numbered("k0", queued + from, 5));
                batch.addAll(numbered("k1", from, 5));
                intake.accept(batch);
            }
            return true;
        });

        assertThat(ids()).isEmpty();
        start(node());
        awaitRest();
        assertThat(db.number("SELECT count(*) FROM waybill_log")).isEqualTo(queued + 200);
        assertThat(db.rows("SELECT event_id FROM waybill_log WHERE key_version <> sender_version + 1"))
                .isEmpty();
    }

    @Test
    void aBatchThatWaitedForTheQueueGoesBehindWhatWasAddedMeanwhile() throws Exception {
        open(Inbox.named("in"));
        intake.accept(broken("0", "k"));
        long head = ids().get(0);
        try (Connection obstacle = db.begin()) {
            // Both batches read the queue's end, and then wait for its lock.
            Jdbc.execute(obstacle, "SELECT id FROM waybill_set_aside WHERE id = ? FOR UPDATE", head);
            Future<?> earlier = inBackground(() -> intake.accept(numbered("k", 1, 3)));
            awaitLockWait();
            Future<?> later = inBackground(() -> intake.accept(numbered("k", 1, 4)));
            Wait.until(() -> engine.sql.lockWaits(db) > 1);
            obstacle.rollback();
            earlier.get();
            later.get();
        }

        operations.discard(head, "junk");

        awaitApplied("l", "k-1", "k-2", "k-3", "k-4");
    }

    @Test
    void aQueueWhoseReleaseWasCutShortIsFinishedByARunningNode() {
        Waybill waybill = start(node().logRetention(Duration.ofSeconds(10))
                .inbox(Inbox.named("in"))
                .listener(applying("l")));
        operations = waybill.operations();
        assertThat(waybill.intake("in").accept(List.of(broken("1", "k"), keyed("2", "k"), keyed("3", "k"))))
                .containsOnly(SET_ASIDE);

        db.execute("DELETE FROM waybill_set_aside WHERE id = ?", ids().get(0));

        awaitApplied("l", "2", "3");
        Wait.until(() -> ids().isEmpty());
    }

    @Test
    void aKnownIdWithAnotherTypeOrKeyIsSetAsideAndTakenInUnderAnIdOfItsOwn() {
        open(Inbox.named("in"));
        IncomingMessage otherType = Messages.of("m", "partitionkey", "k", "type", "other.type");

        assertThat(intake.accept(List.of(keyed("m", "k"), keyed("m", "j"), keyed("next", "j"), keyed("m", "k"))))
                .containsExactly(STORED, SET_ASIDE, SET_ASIDE, DUPLICATE);
        assertThat(intake.accept(List.of(otherType, Messages.of("m"), keyed("next", "i"))))
                .containsOnly(SET_ASIDE);

        List<SetAside> kept = operations.setAside(0, 10);
        assertThat(kept)
                .filteredOn(each -> !each.waiting())
                .hasSize(4)
                .allMatch(each -> each.reason().contains("another type or key"));
        assertThat(operations.takeIn(kept.get(0).id())).hasValue(STORED);
        assertThat(intake.accept(keyed("m", "j"))).isEqualTo(DUPLICATE);
        awaitOnceInOrder("l", 3);
        assertThat(db.rows("SELECT event_id FROM effect WHERE event_key = 'j' ORDER BY n"))
                .satisfiesExactly(
                        id -> assertThat(id).matches("m~[0-9a-f]{16}"),
                        id -> assertThat(id).isEqualTo("next"));

        db.execute("UPDATE waybill_claim SET fingerprint = NULL");
        assertThat(intake.accept(keyed("m", "as the release claimed it"))).isEqualTo(DUPLICATE);
    }

    @Test
    void aMessageThatTurnsOutToHaveAKnownIdIsNotRenamedUnasked() {
        open(Inbox.named("in"));
        intake.accept(List.of(keyed("1", "j"), large("1")));
        long id = ids().get(0);
        Operations roomier = start(node().publishOnly().maxPayloadBytes(2 << 20).inbox(Inbox.named("in")))
                .operations();

        assertThatIllegalStateException()
                .isThrownBy(() -> roomier.takeIn(id))
                .withMessageContaining("another type or key");

        assertThat(roomier.setAside(0, 1).get(0).reason()).contains("another type or key");
        assertThat(roomier.takeIn(id)).hasValue(STORED);
        awaitOnceInOrder("l", 2);
    }

    private void open(Inbox inbox) {
        Waybill waybill = start(node().inbox(inbox).listener(applying("l")));
        intake = waybill.intake("in");
        operations = waybill.operations();
    }

    private List<Long> ids() {
        return operations.setAside(0, 1000).stream().map(SetAside::id).toList();
    }

    private static List<IncomingMessage> numbered(String key, int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(i -> versioned(key + "-" + i, key, i))
                .toList();
    }

    private static IncomingMessage keyed(String id, String key) {
        return Messages.of(id, "partitionkey", key);
    }

    private static IncomingMessage broken(String id, String key) {
        return Messages.of(id, "partitionkey", key, "time", "yesterday");
    }

    private static IncomingMessage large(String id) {
        return IncomingMessage.of(
                Messages.attributes(id, "partitionkey", "k"), Map.of(), "image/png", new byte[(1 << 20) + 1]);
    }
}
