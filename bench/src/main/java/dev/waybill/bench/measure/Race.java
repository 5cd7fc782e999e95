package dev.waybill.bench.measure;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.jvm.Nodes;
import dev.waybill.bench.work.Job;
import dev.waybill.cli.DriverLogin;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The ways to time a contender in its own JVM. Every time is the database's. A run that publishes begins with a tenth
 * more events, which do not count: in them, new connections prepare their statements.
 */
public final class Race {

    private static final int FLAT_OUT = 0;
    private static final int LATENCY_RATE = 200;
    private static final int SNAPSHOT_RATE = 1500;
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
        boolean isFloor = entrant == Entrant.FLOOR;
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
