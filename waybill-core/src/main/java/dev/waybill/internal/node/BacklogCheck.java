package dev.waybill.internal.node;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.InspectionStore.Place;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries a sample of the events that listeners still owe, and warns of those that they could not be given. */
final class BacklogCheck {

    private static final Logger log = LoggerFactory.getLogger(BacklogCheck.class);

    private static final int ROWS_PER_PLACE = 20_000;
    private static final int EVENTS_PER_LISTENER = 100;
    /** The oldest event of each place fits, however large. Only one is in memory at a time. */
    private static final long BYTES_PER_LISTENER = 64 << 20;
    /** For all listeners together, and also the longest wait for one answer. */
    private static final Duration TIME = Duration.ofSeconds(5);

    private final Store store;
    private final DeliveryPipeline pipeline;
    private final Connections connections;
    private final Map<Integer, Subscription> listeners = new TreeMap<>();

    /** Without schemas, a listener that takes only bytes or text has nothing to check. */
    BacklogCheck(
            Installation installation, Map<Integer, Subscription> served, boolean schemas, Connections connections) {
        this.store = installation.store();
        this.pipeline = installation.pipeline();
        this.connections = connections;
        served.forEach((id, subscription) -> {
            if (!(subscription instanceof RelaySubscription) && (schemas || decodes(subscription))) {
                listeners.put(id, subscription);
            }
        });
    }

    /** It throws nothing. Each listener gets an even share of the time that is left. */
    void run() {
        long end = System.nanoTime() + TIME.toNanos();
        int left = listeners.size();
        for (Map.Entry<Integer, Subscription> listener : listeners.entrySet()) {
            long now = System.nanoTime();
            if (end - now <= 0) {
                log.info("There was no time to check the waiting events of {} of the listeners.", left);
                return;
            }
            check(listener.getKey(), listener.getValue(), now + (end - now) / left--);
        }
    }

    private void check(int id, Subscription listener, long deadline) {
        Map<String, Tally> byType = new TreeMap<>();
        try (Session session = connections.open(TIME)) {
            Connection connection = session.connection();
            long bytes = 0;
            for (Row row : sample(connection, id, listener)) {
                StoredEvent event = read(connection, row).orElse(null);
                if (event != null) {
                    pipeline.expect(connection, Stream.of(event));
                    byType.computeIfAbsent(event.type(), type -> new Tally())
                            .add(event, pipeline.misfit(listener, event, () -> connection));
                    connection.rollback();
                    bytes += event.payload().length;
                }
                if (bytes >= BYTES_PER_LISTENER || System.nanoTime() - deadline >= 0) {
                    break;
                }
            }
        } catch (SQLException | RuntimeException | Error e) {
            // What a codec throws has not been redacted here, and may quote a payload.
            log.warn(
                    "Could not check the waiting events of the listener {}: {}",
                    listener.name(),
                    e instanceof SQLException
                            ? ErrorText.brief(e)
                            : e.getClass().getName());
        }
        byType.forEach((type, tally) -> tally.warn(listener.name(), type));
    }

    /** The places take turns, so that a sample which is cut short has the oldest of each. */
    private List<Row> sample(Connection connection, int id, Subscription listener) throws SQLException {
        List<String> patterns = listener.routes().patterns();
        List<List<Row>> places = new ArrayList<>();
        store.inspection().begin(connection);
        for (Place place : Place.values()) {
            places.add(store.inspection().owed(connection, id, patterns, place, ROWS_PER_PLACE, EVENTS_PER_LISTENER));
        }
        connection.rollback();
        return IntStream.range(0, EVENTS_PER_LISTENER)
                .boxed()
                .flatMap(turn ->
                        places.stream().filter(rows -> turn < rows.size()).map(rows -> rows.get(turn)))
                .limit(EVENTS_PER_LISTENER)
                .toList();
    }

    /** In a transaction of its own, so that none is open while the application's codec runs. */
    private Optional<StoredEvent> read(Connection connection, Row row) throws SQLException {
        store.inspection().begin(connection);
        Optional<StoredEvent> event = store.payloads().event(connection, row);
        connection.rollback();
        return event;
    }

    private static boolean decodes(Subscription listener) {
        return listener.routes().all().stream().anyMatch(route -> !Payloads.isRaw(route.payloadClass()));
    }

    /** What the sample showed of one type. */
    private static final class Tally {
        private int sampled;
        private int misfits;
        private @Nullable String example;

        void add(StoredEvent event, Optional<String> misfit) {
            sampled++;
            if (misfit.isPresent() && misfits++ == 0) {
                example = Text.quote(event.id()) + ": " + misfit.get();
            }
        }

        void warn(String listener, String type) {
            if (misfits > 0) {
                log.warn(
                        "{} of {} sampled {} events that wait for the listener {} would not fit it. One is {}",
                        misfits,
                        sampled,
                        type,
                        listener,
                        example);
            }
        }
    }
}
