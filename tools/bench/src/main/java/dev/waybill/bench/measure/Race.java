package dev.waybill.bench.measure;

import static dev.waybill.bench.work.Load.FLAT_OUT;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.database.RoundTrip;
import dev.waybill.bench.jvm.Nodes;
import dev.waybill.bench.work.Job;
import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The ways to time a contender in its own JVM. An event's times are the database's. A run that publishes begins with a
 * tenth more events, which do not count: in them, new connections prepare their statements.
 */
public final class Race {

    private static final int LATENCY_RATE = 200;
    private static final int SNAPSHOT_RATE = 1500;
    private static final Duration SLOW_CALL = Duration.ofMillis(100);
    /** Half as much again as four nodes could do with all ten of their connections, so that no lane runs dry. */
    private static final int SLOW_BACKLOG_PER_SECOND = 600;
    /** A payment with no event, whose commit starts the clock for a backlog. */
    private static final int STARTER = -1;

    private final Stage stage;
    private final Arena arena;
    private final Entrant entrant;
    private final DriverLogin login;
    private final int nodeCount;
    private final Map<String, Double> figures = new LinkedHashMap<>();

    private interface Step {
        void run() throws Exception;
    }

    private interface Script {
        void run(Nodes nodes) throws Exception;
    }

    Race(Stage stage, Entrant entrant, DriverLogin login, int nodeCount) {
        this.stage = stage;
        this.arena = stage.arena();
        this.entrant = entrant;
        this.login = login;
        this.nodeCount = nodeCount;
    }

    public Map<String, Double> publish(int events) throws Exception {
        int first = leadIn(events);
        with(Job.USUAL, stage.threads().live(), nodes -> {
            nodes.pay(0, first, FLAT_OUT);
            costed(nodes, events, () -> nodes.pay(first, first + events, FLAT_OUT));
        });
        figures.put(Unit.RATE, events / arena.secondsSincePayment(first, "payment"));
        return figures;
    }

    public Map<String, Double> sustained(Job job, int events) throws Exception {
        int first = live(job, events, FLAT_OUT, false);
        figures.put(Unit.RATE, events / arena.secondsSincePayment(first, "journal"));
        return figures;
    }

    public Map<String, Double> latency(int events) throws Exception {
        int first = live(Job.USUAL, events, LATENCY_RATE, false);
        figures.put(Unit.P50, arena.latency(0.5, first, first + events));
        figures.put(Unit.P99, arena.latency(0.99, first, first + events));
        return figures;
    }

    /** A proxy takes longer than it was told to, so the round trip is measured too. */
    public Map<String, Double> latencyAndRoundTrip(int events) throws Exception {
        latency(events);
        figures.put(Unit.ROUND_TRIP_TIME, RoundTrip.millis(login, Math.min(events, 200)));
        return figures;
    }

    /**
     * A backlog before a listener that waits. In the first window the lanes split and spread over the nodes, and the
     * second gives the rate. Then the listener stops waiting, so that the rest is soon there to be audited.
     */
    public Map<String, Double> slowListener(Duration window) throws Exception {
        int events = Math.toIntExact(2 * window.toMillis() * SLOW_BACKLOG_PER_SECOND / 1000);
        with(Job.USUAL, stage.threads().backlog(), nodes -> {
            nodes.backlog(events);
            nodes.delayListener(SLOW_CALL);
            nodes.deliver();
            Audit.await(nodes::posted, 1);
            figures.put(Unit.RATE + ", at first", rateOver(window));
            figures.put(Unit.RATE, rateOver(window));
            nodes.delayListener(Duration.ZERO);
            Audit.awaitRows(arena, nodes::posted, events);
        });
        audit(Job.USUAL, events);
        return figures;
    }

    /** The WAL of one event a second. */
    public Map<String, Double> quiet(Job job, Duration watch) throws Exception {
        AtomicInteger events = new AtomicInteger();
        with(job, stage.threads().live(), nodes -> {
            nodes.deliver();
            QuietWal wal = new QuietWal(arena, nodes);
            figures.put(Unit.QUIET_WAL, wal.bytesPerSecond(Math.toIntExact(watch.toSeconds())));
            events.set(wal.published());
        });
        audit(job, events.get());
        return figures;
    }

    public Map<String, Double> underSnapshot(Duration held) throws Exception {
        int events = Math.toIntExact(held.toMillis() * SNAPSHOT_RATE / 1000);
        int first = live(Job.USUAL, events, SNAPSHOT_RATE, true);
        int end = first + events;
        figures.put(Unit.RATE, events / arena.secondsSincePayment(first, "journal"));
        figures.put(Unit.FIRST_TENTH, arena.latency(0.5, first, first + events / 10));
        figures.put(Unit.LAST_TENTH, arena.latency(0.5, end - events / 10, end));
        return figures;
    }

    /** From the moment that delivery is started, so Waybill's time includes moving the events to its log. */
    public Map<String, Double> drain(int events) throws Exception {
        figures.put(Unit.RATE, events / backlog(Job.USUAL, events, false));
        return figures;
    }

    /** A drain with a full collection halfway, to see what is held in memory. */
    public Map<String, Double> drainAndWeigh(Job job, int events) throws Exception {
        figures.put(Unit.SECONDS, backlog(job, events, true));
        figures.keySet().retainAll(Set.of(Unit.SECONDS, Unit.HEAP));
        return figures;
    }

    /** Returns the id of the first payment that counts. */
    private int live(Job job, int events, int perSecond, boolean underSnapshot) throws Exception {
        int first = leadIn(events);
        with(job, stage.threads().live(), nodes -> {
            nodes.deliver();
            nodes.pay(0, first, perSecond);
            Audit.awaitRows(arena, nodes::posted, first);
            try (Connection snapshot = underSnapshot ? arena.holdSnapshot() : null) {
                costed(nodes, events, () -> {
                    nodes.pay(first, first + events, perSecond);
                    Audit.awaitRows(arena, nodes::posted, first + events);
                });
            }
        });
        audit(job, first + events);
        return first;
    }

    /** Returns the seconds that it took. */
    private double backlog(Job job, int events, boolean weigh) throws Exception {
        long rows = (long) events * job.subscriptions();
        boolean isFloor = entrant.isFloor();
        with(job, stage.threads().backlog(), nodes -> {
            if (!isFloor) {
                nodes.backlog(events);
            }
            costed(nodes, events, () -> {
                arena.execute("INSERT INTO payment (id, amount) VALUES (" + STARTER + ", 0)");
                nodes.deliver();
                if (isFloor) {
                    nodes.backlog(events);
                }
                if (weigh) {
                    Audit.await(nodes::posted, rows / 2);
                    figures.put(Unit.HEAP, nodes.liveHeapBytes() / 1e6);
                }
                Audit.awaitRows(arena, nodes::posted, rows);
            });
        });
        audit(job, events);
        return arena.secondsSincePayment(STARTER, "journal");
    }

    /** The journal rows that commit each second, from now on. */
    private double rateOver(Duration window) throws SQLException, InterruptedException {
        double before = Audit.rows(arena);
        long began = System.nanoTime();
        Thread.sleep(window.toMillis());
        return (Audit.rows(arena) - before) * 1e9 / (System.nanoTime() - began);
    }

    private void with(Job job, int threads, Script script) throws Exception {
        try (Nodes nodes = new Nodes(stage.jvms(), entrant, nodeCount)) {
            stage.settings().accept(entrant, nodes.open(entrant, threads, job, arena, login));
            script.run(nodes);
        }
    }

    /** The WAL is the whole server's, so another client's writes would count. */
    private void costed(Nodes nodes, int events, Step step) throws Exception {
        long roundTrips = nodes.roundTrips();
        long bytes = arena.dialect.loggedBytes(arena);
        step.run();
        figures.put(Unit.ROUND_TRIPS, (nodes.roundTrips() - roundTrips) / (double) events);
        figures.put(Unit.WAL, (arena.dialect.loggedBytes(arena) - bytes) / (double) events);
    }

    private void audit(Job job, int events) throws SQLException {
        Audit.require(arena, job, events, entrant.isOrdered());
    }

    private static int leadIn(int events) {
        return Math.min(events / 10, 1500);
    }
}
