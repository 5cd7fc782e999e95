package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeliveryTest extends OnEachDatabase {

    @Test
    void everyKindOfSubscriptionAndTheFollowUpsRunOnTheTestsThread() {
        Set<Thread> threads = new HashSet<>();
        start(builder()
                .externalListener("mail", Noted.class, event -> {
                    threads.add(Thread.currentThread());
                    calls.add("mail " + event.payload().text());
                })
                .listener("books", Placed.class, (event, tx) -> {
                    threads.add(Thread.currentThread());
                    apply(tx, "books " + event.key());
                    tx.publish(new Noted("booked"));
                })
                .relay(relay(event -> {
                    threads.add(Thread.currentThread());
                    calls.add("broker " + event.type());
                    return Receipt.CONFIRMED;
                })));
        publish(new Placed("A", 1));
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("waybill-"));

        kit.deliver();
        kit.deliver();

        assertThat(calls).containsExactly("books A", "broker order.placed", "mail booked", "broker order.noted");
        assertThat(effects()).containsExactly("books A");
        assertThat(threads).containsExactly(Thread.currentThread());
        assertThat(kit.waybill().operations().status().health().problems()).isEmpty();
    }

    @Test
    void eventsComeInTheOrderTheyWerePublishedAndABatchHasAllThatWait() {
        List<String> texts = IntStream.range(0, 40).mapToObj(String::valueOf).toList();
        List<List<String>> batches = new ArrayList<>();
        List<String> mails = new ArrayList<>();
        start(builder()
                .listener(Listener.named("grouped")
                        .grouped()
                        .on(
                                Noted.class,
                                (event, tx) -> apply(tx, event.payload().text())))
                .batchListener(
                        "batch",
                        Noted.class,
                        (events, tx) -> batches.add(events.stream()
                                .map(event -> event.payload().text())
                                .toList()))
                .externalListener(
                        "mail", Noted.class, event -> mails.add(event.payload().text())));
        kit.waybill()
                .inTransaction(
                        tx -> tx.publishAll(texts.stream().map(Noted::new).toList()));

        kit.deliver();

        assertThat(effects()).isEqualTo(texts);
        assertThat(batches).containsExactly(texts);
        assertThat(mails).isEqualTo(texts);
    }

    @Test
    void aFailureIsRolledBackHoldsOnlyItsKeyAndFailsTheTestWithItsError() {
        start(builder().listener("books", Placed.class, (event, tx) -> {
            apply(tx, event.key() + event.version());
            if (event.payload().items() == 0) {
                throw new IllegalStateException("Nothing to book", new IOException("Größe 0"));
            }
        }));
        publish(new Placed("A", 0), new Placed("A", 1), new Placed("B", 1));

        assertThatThrownBy(kit::deliver)
                .isInstanceOf(AssertionError.class)
                .hasMessageStartingWith(
                        "A delivery failed, in books: java.lang.IllegalStateException: Nothing to book\n")
                .hasMessageContainingAll(
                        "books (failed attempt 1, retry in ",
                        "order.placed key \"A\" {\"order\":\"A\",\"items\":0}",
                        "at dev.waybill.testkit.DeliveryTest.lambda$",
                        "Caused by: java.io.IOException: Größe 0",
                        "allowFailures()");
        assertThat(effects()).containsExactly("B1");
    }

    @Test
    void anOperatorsRetryIsDeliveredWithTheEventsBehindIt() {
        AtomicBoolean mended = new AtomicBoolean();
        start(builder().listener("books", Placed.class, (event, tx) -> {
            if (!mended.get()) {
                throw new PermanentFailure("No such account.");
            }
            apply(tx, event.key() + event.version());
        }));
        publish(new Placed("A", 1), new Placed("A", 2));
        kit.allowFailures().deliver();
        assertThatThrownBy(kit::assertNothingFailed)
                .hasMessageContainingAll("books (FAILED after attempt 1)", "No such account.");

        mended.set(true);
        kit.waybill().operations().retry(kit.assertFailed("books"));
        kit.deliver();

        assertThat(effects()).containsExactly("A1", "A2");
        kit.assertNothingFailed();
    }

    @Test
    void aTestSeesNothingOfTheOneBeforeEvenIfThatNeverEnded() {
        try (Waybill earlier = builder()
                .publishOnly()
                .externalListener("books", Noted.class, event -> {})
                .start()) {
            earlier.inTransaction(tx -> {
                tx.publish(NewEvent.of(new Placed("A", 1)).withId("one"));
                tx.publish(NewEvent.of(new Placed("A", 2)).scheduledAfter(Duration.ofHours(1)));
            });
            earlier.operations().pauseAll();
        }
        start(builder().listener("books", Placed.class, (event, tx) -> apply(tx, event.key() + event.version())));
        kit.assertNothingPublished();

        publish(NewEvent.of(new Placed("A", 3)).withId("one"));
        kit.skipAhead(Duration.ofHours(2));

        assertThat(effects()).containsExactly("A1");
        kit.assertPublished(new Placed("A", 3));
        kit.close();
        assertThat(database().number("SELECT count(*) FROM waybill_log")).isZero();
    }

    @Test
    void whatSqlPublishesCountsToo() {
        start(builder().listener("books", Placed.class, (event, tx) -> apply(tx, event.key())));
        database()
                .execute((engine == Engine.POSTGRESQL ? "SELECT" : "CALL")
                        + " waybill_publish('order.placed', 'A', '{\"order\": \"A\", \"items\": 2}')");

        assertThat(kit.assertPublished(new Placed("A", 2)).version()).isEqualTo(1);
        kit.deliver();

        assertThat(effects()).containsExactly("A");
    }
}
