package dev.waybill.crashtest.workload;

import dev.waybill.Event;
import dev.waybill.ExternalEvent;
import dev.waybill.Inbox;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Subscriber;
import dev.waybill.Transaction;
import dev.waybill.UnknownOutcome;
import dev.waybill.WaybillBuilder;
import dev.waybill.cdc.Cdc;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * What the services do, whichever {@link Application} runs them. The shop publishes, listens and relays; billing has a
 * database of its own and an inbox.
 */
public final class Services {

    /** The exit status of a node that a poison event has halted. */
    public static final int HALTED = 77;

    /** The listeners that give each event a transaction of its own. Only the second sets its lanes, to {@link #CAP}. */
    public static final List<String> SINGLE_EVENT_LISTENERS = List.of("single", "capped");

    static final int CAP = 3;

    /** A listener's writes. */
    interface Effect {
        void write() throws SQLException;
    }

    private final NodeSettings settings;
    private final Stage stage;
    private final Mishaps mishaps;
    private final Receiver receiver;
    private final Readings readings;
    private final @Nullable DataSource keyStore;

    Services(NodeSettings settings, Stage stage, Mishaps mishaps) {
        this.settings = settings;
        this.stage = stage;
        this.mishaps = mishaps;
        this.receiver = new Receiver(settings.folder());
        this.readings = new Readings(settings.folder(), settings.name() + "-listener");
        this.keyStore = settings.billing() ? new WatchedPool(settings.keyStoreUrl()) : null;
    }

    /** A poison event halts every JVM that runs it, until this file exists. */
    public static Path antidote(Path folder, String eventId) {
        return folder.resolve("mended-" + eventId);
    }

    /** Everything but the listeners. */
    void configure(WaybillBuilder builder) {
        // Few attempts and a short log, so that the operator and the pruner have work.
        builder.retry(Retry.attempts(3)).logRetention(Duration.ofSeconds(10));
        Keyring keyring = Keyring.fromFile(Amounts.keyringIn(settings.folder()));
        builder.schemas(Schemas.builder().keyring(keyring).build());
        if (settings.cdc()) {
            builder.changeFeed(Cdc.of(settings.url(), null, null));
        }
        if (settings.tenants()) {
            builder.tenantContext(Tenants.CONTEXT);
        }
        if (keyStore != null) {
            builder.subjectKeyStore(keyStore, "billing");
        }
        if (settings.billing()) {
            Inbox inbox = Inbox.named("from-shop").from(new WatchedSource(settings.source(), stage, mishaps));
            builder.inbox(settings.tenants() ? inbox.trustTenant() : inbox);
            return;
        }
        builder.claimRetention(Duration.ofSeconds(20));
        builder.relay(timed(Relay.named("archive")).types(Route.HOT.type()).to(new Archive(settings.folder())));
        if (!settings.broker().isEmpty()) {
            builder.relay(timed(Relay.named("relay"))
                    .types(Route.typesOf("billing").toArray(String[]::new))
                    .to(new WatchedDestination(settings.destination(), stage, mishaps)));
        }
    }

    void applyBatch(List<Event<String>> events, Transaction tx, Effect effect) throws SQLException {
        events.forEach(readings::ofListener);
        effect.write();
        afterEffect(200, tx);
    }

    void apply(Event<String> event, Transaction tx, Effect effect) throws SQLException, InterruptedException {
        readings.ofListener(event);
        mishaps.slowDown(Entry.accountOf(Tenants.current(), event));
        effect.write();
        if (event.type().equals(Route.POISON.type()) && !Files.exists(antidote(settings.folder(), event.id()))) {
            Runtime.getRuntime().halt(HALTED);
        }
        // At the usual rate, a flood's keys would spend most of their time waiting for retries.
        afterEffect(event.type().equals(Route.SINGLE_ONLY.type()) ? 2000 : 150, tx);
    }

    void call(ExternalEvent<String> event) throws IOException {
        readings.ofListener(event);
        if (mishaps.happens(200, "failedCalls")) {
            throw new IllegalStateException("A planned failure before the call.");
        }
        receiver.call(event);
        stage.pass(Window.AFTER_CALL);
        if (mishaps.happens(200, "unknownOutcomes")) {
            throw new UnknownOutcome("A planned failure after the call.");
        }
    }

    <S extends Subscriber<S>> S timed(S subscriber) {
        return settings.timeoutSeconds() == 0
                ? subscriber
                : subscriber.timeout(Duration.ofSeconds(settings.timeoutSeconds()));
    }

    private void afterEffect(int failsOneIn, Transaction tx) {
        stage.pass(Window.AFTER_EFFECT);
        mishaps.inListener(failsOneIn, tx.connection());
    }
}
