package dev.waybill.bench.single;

import dev.waybill.NewEvent;
import dev.waybill.PersonalData;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.DistantServer;
import dev.waybill.bench.measure.Unit;
import dev.waybill.cli.CommandFailure;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** What a key for each subject costs a publisher, with the invoice of {@link SealingBenchmark}. */
final class SubjectCosts {

    private static final String PLAIN = "invoice.plain";
    private static final String KEYRING = "invoice.sealed";
    private static final String SUBJECT = "invoice.personal";
    private static final int BATCH = 200;
    private static final int CACHED_SUBJECTS = 100;

    private final Keyring keyring = Keyring.generate();
    private final Map<String, Double> figures = new HashMap<>();

    /** With the keyring's key, and with a subject's that is cached, new, or stored and not cached. */
    Map<String, Double> perEvent(Arena arena, int events) throws Exception {
        try (Waybill node = start(arena);
                DistantServer proxied = DistantServer.of(arena.server);
                Connection near = arena.pool.getConnection();
                Connection far = DriverManager.getConnection(
                        proxied.login().url(),
                        proxied.login().user(),
                        proxied.login().password())) {
            near.setAutoCommit(false);
            far.setAutoCommit(false);
            cpu(node, near, Math.max(2, events / BATCH));
            int each = Math.max(10, events / 10);
            Map<String, IntFunction<NewEvent>> kinds = new LinkedHashMap<>();
            kinds.put("keyring", i -> invoice(KEYRING, "c"));
            kinds.put("cached subject", i -> invoice(SUBJECT, "c" + i % 5));
            kinds.put("new subject", i -> invoice(SUBJECT, "n" + i));
            for (Map.Entry<String, IntFunction<NewEvent>> kind : kinds.entrySet()) {
                transactions(kind.getKey(), node, near, far, proxied, each, kind.getValue());
            }
            try (Waybill cold = start(arena)) {
                transactions("stored subject", cold, near, far, proxied, each, i -> invoice(SUBJECT, "n" + i));
            }
        }
        return figures;
    }

    /** Makes so many subjects, and moves their keys to another of the keyring's. */
    Map<String, Double> many(Arena arena, int subjects) throws Exception {
        double heap = 0;
        try (Waybill node = start(arena)) {
            long nanos = 0;
            for (int from = 0; from < subjects; from += 1000) {
                List<Integer> some = IntStream.range(from, Math.min(subjects, from + 1000))
                        .boxed()
                        .toList();
                long began = System.nanoTime();
                node.inTransaction(tx ->
                        some.forEach(i -> node.subjectKeys().in(tx.connection()).seal("s" + i, "value", "")));
                nanos += System.nanoTime() - began;
                if (from % 50_000 == 49_000 || from + 1000 >= subjects) {
                    System.gc();
                    heap = Math.max(
                            heap,
                            ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed()
                                    / 1e6);
                }
            }
            figures.put("new subjects/s", subjects * 1e9 / nanos);
        }
        figures.put(Unit.HEAP, heap);
        Keyring added = keyring.withNewKey(Keyring.Use.SEALING);
        Keyring rotated = added.withPrimary(added.keys().get(1).id());
        long began = System.nanoTime();
        if (PersonalData.open(arena.pool, arena.schema, null).rewrap(rotated) != subjects) {
            throw CommandFailure.failed("The key store does not hold one key for each subject.");
        }
        figures.put("keys rewrapped/s", subjects * 1e9 / (System.nanoTime() - began));
        return figures;
    }

    /** The kinds take turns, and the first half warms up. What an event without a schema takes is subtracted. */
    private void cpu(Waybill node, Connection connection, int batches) throws SQLException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        Map<String, Long> nanos = new HashMap<>();
        for (int batch = -batches; batch < batches; batch++) {
            for (String type : List.of(PLAIN, KEYRING, SUBJECT)) {
                List<NewEvent> events = IntStream.range(0, BATCH)
                        .mapToObj(i -> invoice(type, "c" + i % CACHED_SUBJECTS))
                        .toList();
                long began = threads.getCurrentThreadCpuTime();
                node.publishAll(connection, events);
                nanos.merge(type, batch < 0 ? 0L : threads.getCurrentThreadCpuTime() - began, Long::sum);
                connection.commit();
            }
        }
        Map.of("keyring", KEYRING, "cached subject", SUBJECT)
                .forEach((name, type) -> figures.put(
                        "µs to validate and seal, " + name,
                        (nanos.getOrDefault(type, 0L) - nanos.getOrDefault(PLAIN, 0L)) / 1e3 / batches / BATCH));
    }

    /** One event each. The last few go through the proxy, which counts their round trips. */
    private void transactions(
            String kind,
            Waybill node,
            Connection near,
            Connection far,
            DistantServer proxied,
            int count,
            IntFunction<NewEvent> event)
            throws SQLException {
        long began = System.nanoTime();
        publishEach(node, near, 0, count, event);
        figures.put("ms a transaction, " + kind, (System.nanoTime() - began) / 1e6 / count);
        publishEach(node, far, count, 10, event);
        long before = proxied.proxy().roundTrips();
        publishEach(node, far, count + 10, 10, event);
        figures.put("round trips, " + kind, (proxied.proxy().roundTrips() - before) / 10.0);
    }

    private static void publishEach(
            Waybill node, Connection connection, int from, int count, IntFunction<NewEvent> event) throws SQLException {
        for (int i = from; i < from + count; i++) {
            node.publish(connection, event.apply(i));
            connection.commit();
        }
    }

    private Waybill start(Arena arena) {
        String named = SealingBenchmark.SCHEMA.replace("\"id\": {", "\"id\": {\"x-gdpr-subject\": true, ");
        return arena.waybill()
                .schemas(Schemas.builder()
                        .schema(KEYRING, SealingBenchmark.SCHEMA)
                        .schema(SUBJECT, named)
                        .keyring(keyring)
                        .build())
                .publishOnly()
                .start();
    }

    private static NewEvent invoice(String type, String buyer) {
        return NewEvent.json(type, SealingBenchmark.INVOICE.replace("customer-42", buyer));
    }
}
