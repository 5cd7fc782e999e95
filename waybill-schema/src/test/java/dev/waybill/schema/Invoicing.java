package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Jdbc;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** One subscription of each kind, on sealed events. It runs on the release too, so it may use only that API. */
public final class Invoicing implements Application {

    private static final String PAYLOAD = Nodes.invoice(Nodes.TAX_ID);
    private static final Duration SOON = Duration.ofMillis(10);

    private Waybill node;

    @Override
    public void start(DataSource pool, World world, boolean delivers) {
        WaybillBuilder builder = Waybill.builder(pool)
                .schemas(Nodes.schemas(Keyring.parse(world.keyring)))
                .pollInterval(Duration.ofMillis(100))
                .drainTimeout(Duration.ofSeconds(1))
                .retry(new Retry(5, Duration.ofHours(1), Duration.ofHours(1)))
                .inbox(Inbox.named("in"))
                .listener(Listener.named("ledger").lanes(2).on(Nodes.ISSUED, String.class, (event, tx) -> {
                    apply("ledger", event, tx);
                    if (world.mended.getCount() > 0 && event.id().startsWith("bad")) {
                        throw new PermanentFailure("broken");
                    }
                    if (world.mended.getCount() > 0 && event.id().equals("flaky")) {
                        throw new IllegalStateException("not now");
                    }
                }))
                .listener(Listener.named("audit")
                        .grouped()
                        .on(Nodes.ISSUED, String.class, (event, tx) -> apply("audit", event, tx)))
                .listener(ExternalListener.named("mail")
                        .timeout(Duration.ofMinutes(4))
                        .lease(Duration.ofMinutes(5))
                        .retry(Retry.DEFAULT.withDelays(SOON, SOON))
                        .on(Nodes.ISSUED, String.class, event -> {
                            world.calls.add(event.id() + " " + event.idempotencyKey());
                            if (event.id().equals("leased")) {
                                world.mended.await();
                            }
                        }))
                .relay(Relay.named("broker").types(Nodes.ISSUED).to(new Broker(world.relayed)));
        node = (delivers ? builder : builder.publishOnly()).start();
    }

    @Override
    public void publish(String key, String... ids) {
        node.inTransaction(tx -> {
            if (ids.length == 1) {
                tx.publish(invoice(key, ids[0]));
            } else {
                tx.publishAll(Stream.of(ids).map(id -> invoice(key, id)).toList());
            }
        });
    }

    @Override
    public void scheduleForTomorrow(String key, String id) {
        node.inTransaction(tx -> tx.publish(invoice(key, id).scheduledAfter(Duration.ofDays(1))));
    }

    @Override
    public String receive(Map<String, String> attributes, String body) {
        return node.intake("in")
                .accept(IncomingMessage.of(attributes, Map.of(), "application/json", body.getBytes(UTF_8)))
                .name();
    }

    @Override
    public Map<String, String> fates(String id) {
        return node.operations().trace(id).events().stream()
                .flatMap(journey -> journey.fates().stream())
                .collect(toMap(Trace.Fate::subscription, fate -> fate.state() + " " + fate.attempts()));
    }

    @Override
    public Map<String, String> status() {
        return node.operations().status().subscriptions().stream()
                .collect(toMap(
                        Status.Subscription::name,
                        each -> "lanes=%d paused=%b backlog=%d retrying=%d waiting=%d failed=%d"
                                .formatted(
                                        each.lanes(),
                                        each.paused(),
                                        each.backlog(),
                                        each.retrying(),
                                        each.waiting(),
                                        each.failed())));
    }

    @Override
    public List<String> problems() {
        return node.health().problems();
    }

    @Override
    public void skip(String id) {
        node.operations().skip(Failures.all().withId(id), "Booked elsewhere.");
    }

    @Override
    public void pause(String subscription) {
        node.operations().pause(subscription);
    }

    @Override
    public void resume(String subscription) {
        node.operations().resume(subscription);
    }

    @Override
    public void addLanes(String subscription, int total) {
        node.operations().addLanes(subscription, total);
    }

    @Override
    public void close() {
        node.close();
    }

    private static NewEvent invoice(String key, String id) {
        return NewEvent.json(Nodes.ISSUED, PAYLOAD).withId(id).withKey(key);
    }

    private static void apply(String listener, Event<String> event, Transaction tx) throws SQLException {
        Jdbc.execute(
                tx.connection(),
                "INSERT INTO effect (listener, event_id, event_key, version, attempt, payload) VALUES (?, ?, ?, ?, ?, ?)",
                listener,
                event.id(),
                event.key(),
                event.version(),
                event.attempt(),
                event.payload());
    }

    private record Broker(List<String> relayed) implements Destination {
        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            events.forEach(event -> relayed.add(event.id()));
            return Collections.nCopies(events.size(), Receipt.CONFIRMED);
        }

        @Override
        public void check() {}

        @Override
        public void close() {}
    }
}
