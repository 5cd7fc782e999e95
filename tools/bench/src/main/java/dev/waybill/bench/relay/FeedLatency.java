package dev.waybill.bench.relay;

import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Trial;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cdc.Cdc;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * From a commit made with plain SQL, of which the node is not told, to the broker's confirm. Both times are this JVM's.
 * The clock starts as the COMMIT is sent, since the confirm can come before the COMMIT's answer.
 */
public final class FeedLatency {

    private static final int PER_SECOND = 200;

    private FeedLatency() {}

    public static Measure to(Broker broker) {
        return new Measure(
                "cdc " + broker.name(),
                Rounds.EACH,
                List.of(Trial.inThisJvm("waybill", (arena, size) -> measure(arena, broker, size.paced()))));
    }

    private static Map<String, Double> measure(Arena arena, Broker broker, int events) throws Exception {
        DriverLogin login = arena.server.login();
        Cdc cdc = Cdc.of(login.url(), login.user(), login.password());
        AtomicLongArray committed = new AtomicLongArray(events);
        AtomicLongArray confirmed = new AtomicLongArray(events);
        WatchedFeed feed = new WatchedFeed(cdc);
        try (Broker.Target target = broker.create(arena.schema)) {
            Confirms confirms = new Confirms(
                    target.destination(),
                    events,
                    (event, time) -> confirmed.set(PlainEvent.idIn(event.payload()), time));
            try (Waybill node = arena.waybill()
                    .changeFeed(feed)
                    .relay(Confirms.relay(confirms))
                    .start()) {
                Cdc.Check check = cdc.check(arena.schema, "waybill_");
                if (!check.ready()) {
                    throw CommandFailure.usage("--cdc cannot run. " + String.join(" ", check.problems()));
                }
                feed.awaitLive();
                new Load(0, events, PER_SECOND).run(number -> committed.set(number, pay(arena, number)));
                confirms.await(node);
                feed.requireUnbroken();
            }
            Arrivals.check(target, events);
        }
        // The first fifth, in which connections are made, is left out.
        double[] millis = IntStream.range(events / 5, events)
                .mapToDouble(number -> (confirmed.get(number) - committed.get(number)) / 1e6)
                .sorted()
                .toArray();
        return Map.of("p50 ms", percentile(millis, 0.5), "p99 ms", percentile(millis, 0.99));
    }

    /** Returns when it sent the COMMIT. */
    private static long pay(Arena arena, int number) throws Exception {
        Payment payment = Shape.USUAL.payment(number);
        try (Connection connection = arena.pool.getConnection();
                PreparedStatement publish = connection.prepareStatement(arena.dialect.publish())) {
            connection.setAutoCommit(false);
            payment.record(connection);
            publish.setString(1, Payment.TYPE);
            publish.setString(2, payment.account());
            publish.setString(3, payment.json());
            publish.execute();
            long now = System.nanoTime();
            connection.commit();
            return now;
        }
    }

    private static double percentile(double[] sorted, double share) {
        return sorted[(int) Math.ceil(share * sorted.length) - 1];
    }
}
