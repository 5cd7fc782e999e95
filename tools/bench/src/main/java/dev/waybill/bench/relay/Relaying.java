package dev.waybill.bench.relay;

import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Measure.Rounds;
import dev.waybill.bench.measure.Trial;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cli.CommandFailure;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A backlog's way to a broker. Relay and floor are both timed by this JVM, from before they connect. */
public final class Relaying {

    private Relaying() {}

    public static Measure to(Broker broker) {
        return new Measure(
                "relay " + broker.name(),
                Rounds.EACH,
                List.of(
                        Trial.inThisJvm("floor", (arena, size) -> floor(arena, broker, size.backlog())),
                        Trial.inThisJvm("waybill-outbox", (arena, size) -> relay(arena, broker, size.backlog(), false)),
                        Trial.inThisJvm("waybill-log", (arena, size) -> relay(arena, broker, size.backlog(), true))));
    }

    private static Map<String, Double> floor(Arena arena, Broker broker, int events) throws Exception {
        try (Broker.Target target = broker.create(arena.schema)) {
            long began = System.nanoTime();
            target.send(events, number -> new PlainEvent(Shape.USUAL.payment(number)));
            long took = System.nanoTime() - began;
            Arrivals.check(target, events);
            return Map.of(Unit.RATE, events * 1e9 / took);
        }
    }

    private static Map<String, Double> relay(Arena arena, Broker broker, int events, boolean fromLog) throws Exception {
        try (Broker.Target target = broker.create(arena.schema)) {
            Arena.backlog(arena.waybill().relay(Confirms.relay(target.destination())), events);
            if (fromLog) {
                sequence(arena);
            }
            String table = fromLog ? "waybill_log" : "waybill_outbox";
            if (arena.number("SELECT count(*) FROM " + table) != events) {
                throw CommandFailure.failed("The backlog is not all in " + table + ", where it should start.");
            }

            Confirms confirms = new Confirms(target.destination(), events, (event, time) -> {});
            long began = System.nanoTime();
            long took;
            try (Waybill node = arena.waybill().relay(Confirms.relay(confirms)).start()) {
                took = confirms.await(node) - began;
            }
            Arrivals.check(target, events);
            return Map.of(Unit.RATE, events * 1e9 / took);
        }
    }

    /** A node that serves another subscription moves the events to the log, and leaves them there. */
    private static void sequence(Arena arena) throws SQLException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(10);
        try (Waybill node =
                arena.waybill().listener("other", "other.*", (event, tx) -> {}).start()) {
            while (arena.number("SELECT count(*) FROM waybill_outbox") > 0 && System.nanoTime() - deadline < 0) {
                Thread.sleep(100);
            }
        }
    }
}
