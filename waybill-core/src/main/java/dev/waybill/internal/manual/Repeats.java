package dev.waybill.internal.manual;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.BatchHandler;
import dev.waybill.Event;
import dev.waybill.Transaction;
import dev.waybill.internal.subscription.Grouping;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Copies of listeners and relays that get every event twice. */
final class Repeats {

    /** The engine takes a serialisation failure for nobody's fault: it rolls back, and runs again at no attempt. */
    private static final String CONFLICT = "40001";

    private Repeats() {}

    static Subscription of(Subscription subscription) {
        if (subscription instanceof RelaySubscription relay) {
            Destination broker = relay.destination();
            return broker == null
                    ? relay
                    : new RelaySubscription(
                            relay.terms(),
                            relay.routes(),
                            new SendingTwice(broker),
                            null,
                            relay.lanes(),
                            relay.maxOutage(),
                            relay.wantsIncoming());
        }
        TransactionalSubscription listener = (TransactionalSubscription) subscription;
        Set<List<String>> seen = new HashSet<>();
        List<Route<?>> routes = listener.routes().all().stream()
                .<Route<?>>map(route -> undoneOnce(route, seen))
                .toList();
        // In a group, each event's rollback would repeat those before it once more.
        Grouping grouping = new Grouping(
                false, listener.grouping().maxEvents(), listener.grouping().maxTime());
        return new TransactionalSubscription(
                listener.terms(), Routes.of(listener.name(), routes), grouping, listener.slots());
    }

    private static <T> Route<T> undoneOnce(Route<T> route, Set<List<String>> seen) {
        return new Route<>(
                route.pattern(), route.payloadClass(), new UndoneOnce<>(route.handler(), seen), route.batch());
    }

    /** A tenant that an inbox did not trust keeps ids apart too, and shows only in the header. */
    private static List<String> identity(Event<?> event) {
        return List.of(
                event.source(),
                event.id(),
                requireNonNullElse(event.tenant(), ""),
                event.headers().getOrDefault("ce-tenantid", ""));
    }

    /** A record, so that routes which shared a handler still do. */
    private record UndoneOnce<T>(BatchHandler<T> handler, Set<List<String>> seen) implements BatchHandler<T> {

        @Override
        public void handle(List<Event<T>> events, Transaction tx) throws Exception {
            boolean first = seen.addAll(events.stream().map(Repeats::identity).toList());
            handler.handle(events, tx);
            if (first) {
                throw new SQLException("Rolled back on purpose, so that the listener runs twice.", CONFLICT);
            }
        }
    }

    private record SendingTwice(Destination destination) implements Destination {

        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            List<Receipt> receipts = destination.send(events, deadline);
            return receipts.stream().anyMatch(Receipt.Confirmed.class::isInstance)
                    ? destination.send(events, deadline)
                    : receipts;
        }

        @Override
        public void check() throws Exception {
            destination.check();
        }

        @Override
        public void close() {
            destination.close();
        }
    }
}
