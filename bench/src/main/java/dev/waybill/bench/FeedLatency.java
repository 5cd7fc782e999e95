package dev.waybill.bench;

import dev.waybill.Waybill;
import dev.waybill.cdc.Cdc;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * From a commit made with plain SQL, of which the node is not told, to the broker's confirm. Both times are this JVM's.
 * The clock starts as the COMMIT is sent, since the confirm can come before the COMMIT's answer.
 */
final class FeedLatency {

    private static final int PER_SECOND = 200;

    private FeedLatency() {}

    static Measure to(Broker broker, Database database) {
        Cdc cdc = feed(database);
        return new Measure("cdc " + broker.name(), (arena, size) -> measure(arena, broker, cdc, size.events() / 10));
    }

    private static Map<String, Double> measure(Arena arena, Broker broker, Cdc cdc, int events) throws Exception {
        AtomicLongArray committed = new AtomicLongArray(events);
        AtomicLongArray confirmed = new AtomicLongArray(events);
        WatchedFeed feed = new WatchedFeed(cdc);
        try (Broker.Target target = broker.create(arena.schema)) {
            Confirms confirms = new Confirms(
                    target.destination(), events, (event, time) -> confirmed.set(Payment.idIn(event.payload()), time));
            try (Waybill node = arena.waybill()
                    .changeFeed(feed)
                    .relay(Confirms.relay(confirms))
                    .start()) {
                Cdc.Check check = cdc.check(arena.schema, "waybill_");
                if (!check.ready()) {
                    throw CommandFailure.usage("--cdc cannot run. " + String.join(" ", check.problems()));
                }
                feed.awaitLive();
                Load.paced(events, PER_SECOND, number -> committed.set(number, pay(arena, number)));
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

    private static Cdc feed(Database database) {
        Map<String, String> given = database.asEnvironment();
        String url = given.getOrDefault("WAYBILL_URL", "");
        if (url.startsWith("jdbc:mysql:")) {
            throw CommandFailure.usage("--cdc needs the URL to begin with jdbc:mariadb:, which reaches MySQL too.");
        }
        try {
            return Cdc.of(
                    url,
                    unlessInUrl(url, "user", given.getOrDefault("WAYBILL_USER", "")),
                    unlessInUrl(url, "password", given.getOrDefault("WAYBILL_PASSWORD", "")));
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(String.valueOf(e.getMessage()));
        }
    }

    private static @Nullable String unlessInUrl(String url, String name, String value) {
        return value.isEmpty() || url.contains("?" + name + "=") || url.contains("&" + name + "=") ? null : value;
    }

    /** Returns when it sent the COMMIT. */
    private static long pay(Arena arena, int number) throws Exception {
        Payment payment = Payment.number(number, Measures.KEYS);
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
