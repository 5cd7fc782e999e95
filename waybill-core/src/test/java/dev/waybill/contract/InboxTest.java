package dev.waybill.contract;

import static dev.waybill.Intake.Outcome.DUPLICATE;
import static dev.waybill.Intake.Outcome.SET_ASIDE;
import static dev.waybill.Intake.Outcome.STALE;
import static dev.waybill.Intake.Outcome.STORED;
import static dev.waybill.contract.Messages.versioned;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.spi.Source;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InboxTest extends Contract {

    @Test
    void aMessageBecomesALocalEventThatKeepsWhatItsSenderSaid() {
        Queue<Event<byte[]>> seen = new ConcurrentLinkedQueue<>();
        Waybill waybill = start(node().inbox(Inbox.named("in"))
                .listener("l", TYPE, (event, tx) -> seen.add(event))
                .listener(ExternalListener.named("x").on(TYPE, byte[].class, seen::add)));
        Instant time = Instant.now().minusSeconds(60).truncatedTo(ChronoUnit.MICROS);
        byte[] body = "{\"total\": 10.50}".getBytes(UTF_8);

        assertThat(waybill.intake("in")
                        .accept(IncomingMessage.of(
                                Messages.attributes(
                                        "m", "partitionkey", "k", "keyversion", "41", "time", time.toString()),
                                Map.of("traceparent", "00-ab"),
                                "application/json",
                                body)))
                .isEqualTo(STORED);

        Wait.until(() -> seen.size() == 2);
        assertThat(seen).allSatisfy(event -> {
            assertThat(event)
                    .extracting(Event::id, Event::source, Event::key, Event::version, Event::time, Event::incoming)
                    .containsExactly("m", "urn:shop", "k", 1L, time, true);
            assertThat(event.senderVersion()).hasValue(41);
            assertThat(event.headers()).isEqualTo(Map.of("traceparent", "00-ab"));
            assertThat(event.payload()).isEqualTo(body);
        });
        seen.clear();
        publish(waybill, event("local", "k"));
        Wait.until(() -> seen.size() == 2);
        assertThat(seen)
                .allMatch(event -> !event.incoming() && event.senderVersion().isEmpty() && event.version() == 2);
    }

    @Test
    void aRepeatIsKnownBySourceAndIdInAnyInbox() {
        Waybill waybill = start(
                node().inbox(Inbox.named("in")).inbox(Inbox.named("other")).listener(applying("l")));

        assertThat(waybill.intake("in")
                        .accept(List.of(
                                Messages.of("m"),
                                Messages.of(""),
                                Messages.of("m"),
                                Messages.of("M"),
                                Messages.of("m "),
                                Messages.of("m", "source", "urn:bank"))))
                .containsExactly(STORED, SET_ASIDE, DUPLICATE, STORED, STORED, STORED);
        assertThat(waybill.intake("other").accept(Messages.of("m"))).isEqualTo(DUPLICATE);

        awaitRest();
        assertThat(applied("l")).containsExactlyInAnyOrder("m", "M", "m ", "m");
    }

    @Test
    void consumersThatRaceOverTheSameMessagesStoreEachOnce() throws Exception {
        Intake intake = start(node(db.pool(config -> config.setTransactionIsolation("TRANSACTION_SERIALIZABLE")))
                        .inbox(Inbox.named("in"))
                        .publishOnly())
                .intake("in");
        start(applying("l").grouped());

        List<Long> stored = inParallel(4, consumer -> {
            List<IncomingMessage> messages = new ArrayList<>(IntStream.range(0, 200)
                    .mapToObj(i -> versioned("m" + i, "k" + i % 10, i))
                    .toList());
            Collections.shuffle(messages);
            long count = 0;
            for (int i = 0; i < 200; i += 40) {
                count += Collections.frequency(intake.accept(messages.subList(i, i + 40)), STORED);
            }
            return count;
        });

        assertThat(stored.stream().mapToLong(Long::longValue).sum()).isEqualTo(200);
        awaitOnceInOrder("l", 200);
    }

    @Test
    void staleVersionsAreDroppedForEachInboxSourceAndKey() {
        Waybill waybill = start(node().inbox(Inbox.named("state").dropStale())
                .inbox(Inbox.named("other").dropStale())
                .inbox(Inbox.named("deltas")));
        Intake state = waybill.intake("state");

        assertThat(state.accept(List.of(versioned("a", "k", 2), versioned("b", "k", 1), versioned("c", "k", 3))))
                .containsExactly(STORED, STALE, STORED);
        assertThat(state.accept(List.of(
                        versioned("c", "k", 3),
                        versioned("d", "k", 3),
                        versioned("e", "j", 1),
                        Messages.of("f", "partitionkey", "k", "keyversion", "1", "source", "urn:bank"),
                        Messages.of("g", "partitionkey", "k"))))
                .containsExactly(DUPLICATE, STALE, STORED, STORED, STORED);
        assertThat(waybill.intake("other").accept(versioned("h", "k", 1))).isEqualTo(STORED);
        assertThat(waybill.intake("deltas").accept(List.of(versioned("i", "k", 2), versioned("j", "k", 1))))
                .containsExactly(STORED, STORED);

        awaitRest();
        assertThat(db.rows("SELECT event_id FROM waybill_log ORDER BY position"))
                .containsExactly("a", "c", "e", "f", "g", "h", "i", "j");
    }

    @Test
    void aBatchThatTheDatabaseRefusesLeavesNothingBehind() {
        Intake intake = start(node().inbox(Inbox.named("in").dropStale())).intake("in");
        List<IncomingMessage> batch = List.of(Messages.of(""), versioned("m", "k", 1));
        db.execute("ALTER TABLE waybill_key RENAME TO away");

        assertThatThrownBy(() -> intake.accept(batch)).isInstanceOf(WaybillException.class);

        db.execute("ALTER TABLE away RENAME TO waybill_key");
        assertThat(intake.accept(batch)).containsExactly(SET_ASIDE, STORED);
        assertThat(db.number("SELECT count(*) FROM waybill_set_aside")).isEqualTo(1);
    }

    @Test
    void aBatchLargerThanOneStatementKeepsItsOrder() {
        Intake intake =
                start(node().inbox(Inbox.named("in")).listener(applying("l"))).intake("in");

        intake.accept(IntStream.range(0, 10)
                .mapToObj(i -> IncomingMessage.of(
                        Messages.attributes("" + i, "partitionkey", "k"), Map.of(), "image/png", new byte[1 << 20]))
                .toList());

        awaitApplied("l", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9");
    }

    @Test
    void theNodeStartsItsSourceReportsItsProblemsAndClosesItWhileTheIntakeWorks() {
        class OneAtEachEnd implements Source {
            final List<Intake> intakes = new ArrayList<>();

            @Override
            public void start(Intake intake) {
                intakes.add(intake);
                intake.accept(Messages.of("first"));
            }

            @Override
            public void check() {}

            @Override
            public List<String> problems() {
                return List.of("The queue is gone.");
            }

            @Override
            public void close() {
                intakes.get(0).accept(Messages.of("last"));
            }
        }
        OneAtEachEnd source = new OneAtEachEnd();
        Waybill waybill = start(node().inbox(Inbox.named("in").from(source)).listener(applying("l")));
        awaitApplied("l", "first");
        assertThat(waybill.health().problems()).containsExactly("The queue is gone.");
        assertThatThrownBy(() -> waybill.intake("inn")).hasMessageContaining("It has [in]");

        waybill.close();

        assertThatThrownBy(() -> source.intakes.get(0).accept(Messages.of("too late")))
                .isInstanceOf(WaybillException.class);
        start(applying("l"));
        awaitApplied("l", "first", "last");
    }

    @Test
    void aSourceWithManyThreadsLeavesTheApplicationItsConnections() throws Exception {
        List<Future<?>> offers = new ArrayList<>();
        AtomicReference<Intake> given = new AtomicReference<>();
        Source source = new Source() {
            @Override
            public void start(Intake intake) {
                given.set(intake);
            }

            @Override
            public void check() {}

            @Override
            public List<String> problems() {
                return List.of();
            }

            @Override
            public void close() {}
        };
        Waybill waybill = start(node().inbox(Inbox.named("in").from(source)).listener(applying("l")));
        try (Connection holder = db.begin()) {
            waybill.publish(holder, event("held", "k"));
            for (int i = 0; i < 12; i++) {
                IncomingMessage message = Messages.versioned("m" + i, "k", i);
                offers.add(inBackground(() -> given.get().accept(message)));
            }
            Wait.until(() -> engine.sql.lockWaits(db) >= 2);
            publish(waybill, event("local", "j"));
            awaitApplied("l", "local");
            assertThat(engine.sql.lockWaits(db)).isLessThanOrEqualTo(3);
            holder.commit();
        }
        for (Future<?> offer : offers) {
            offer.get();
        }
        awaitOnceInOrder("l", 14);
    }
}
