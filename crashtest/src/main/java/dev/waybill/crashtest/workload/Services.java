package dev.waybill.crashtest.workload;

import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import dev.waybill.Transaction;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cdc.Cdc;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** The shop, which publishes, listens and relays; and billing, which has a database of its own and an inbox. */
public final class Services {

    /** The exit status of a node that a poison event has halted. */
    public static final int HALTED = 77;

    private final NodeSettings settings;
    private final Stage stage;
    private final Mishaps mishaps;

    Services(NodeSettings settings, Stage stage, Mishaps mishaps) {
        this.settings = settings;
        this.stage = stage;
        this.mishaps = mishaps;
    }

    /** A poison event halts every JVM that runs it, until this file exists. */
    public static Path antidote(Path folder, String eventId) {
        return folder.resolve("mended-" + eventId);
    }

    Waybill start(DataSource pool) {
        // Few attempts and a short log, so that the operator and the pruner have work.
        WaybillBuilder builder = Waybill.builder(pool).retry(Retry.attempts(3)).logRetention(Duration.ofSeconds(10));
        Keyring keyring = Keyring.fromFile(Amounts.keyringIn(settings.folder()));
        builder.schemas(Schemas.builder().keyring(keyring).build());
        if (settings.cdc()) {
            builder.changeFeed(Cdc.of(settings.url(), null, null));
        }
        if (settings.billing()) {
            builder.inbox(Inbox.named("from-shop").from(new WatchedSource(settings.source(), stage, mishaps)));
            return builder.listener(batch("billing")).start();
        }
        builder.claimRetention(Duration.ofSeconds(20))
                .listener(batch("batch"))
                .listener(oneByOne("single", 100))
                .listener(oneByOne("grouped", 500).grouped())
                .listener(external());
        if (!settings.broker().isEmpty()) {
            builder.relay(timed(Relay.named("relay"))
                    .types(Route.typesOf("billing").toArray(String[]::new))
                    .to(new WatchedDestination(settings.destination(), stage, mishaps)));
        }
        return builder.start();
    }

    private Listener batch(String name) {
        Books books = new Books(name, settings.url());
        return timed(Listener.named(name)).onBatch("entry.*", String.class, (events, tx) -> {
            books.post(tx.connection(), events);
            afterEffect(200, tx);
        });
    }

    private Listener oneByOne(String name, int failsOneIn) {
        Books books = new Books(name, settings.url());
        Listener listener = timed(Listener.named(name));
        for (String type : Route.typesOf(name)) {
            listener = listener.on(type, String.class, (event, tx) -> {
                books.post(tx.connection(), List.of(event));
                if (type.equals(Route.POISON.type()) && !Files.exists(antidote(settings.folder(), event.id()))) {
                    Runtime.getRuntime().halt(HALTED);
                }
                afterEffect(failsOneIn, tx);
            });
        }
        return listener;
    }

    private void afterEffect(int failsOneIn, Transaction tx) {
        stage.pass(Window.AFTER_EFFECT);
        mishaps.inListener(failsOneIn, tx.connection());
    }

    private ExternalListener external() {
        Receiver receiver = new Receiver(settings.folder());
        ExternalListener listener = timed(ExternalListener.named("external"));
        for (String type : Route.typesOf("external")) {
            listener = listener.on(type, String.class, event -> {
                if (mishaps.happens(200, "failedCalls")) {
                    throw new IllegalStateException("A planned failure before the call.");
                }
                receiver.call(event);
                stage.pass(Window.AFTER_CALL);
                if (mishaps.happens(200, "unknownOutcomes")) {
                    throw new UnknownOutcome("A planned failure after the call.");
                }
            });
        }
        return settings.timeoutSeconds() == 0
                ? listener
                : listener.lease(Duration.ofSeconds(settings.timeoutSeconds()));
    }

    private <S extends Subscriber<S>> S timed(S subscriber) {
        return settings.timeoutSeconds() == 0
                ? subscriber
                : subscriber.timeout(Duration.ofSeconds(settings.timeoutSeconds()));
    }
}
