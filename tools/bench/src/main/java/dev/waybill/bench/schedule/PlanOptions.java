package dev.waybill.bench.schedule;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.bench.measure.Comparison;
import dev.waybill.bench.measure.Deployed;
import dev.waybill.bench.measure.Distant;
import dev.waybill.bench.measure.Measure;
import dev.waybill.bench.measure.Scale;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.single.Singles;
import dev.waybill.cli.CommandFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What to measure, and for how long. */
public final class PlanOptions {

    @Option(
            names = "--quick",
            description = "Shorter runs, and only those that the ratios from publish to snapshot need. It takes"
                    + " under five minutes.")
    private boolean quick;

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "MEASURE",
            description = "Some of publish, sustained, drain, hot-key, contended, latency, snapshot, distant-sustained,"
                    + " distant-latency, slow-listener, quiet, jpa, external, relay and cdc. These run only when named:"
                    + " scale, distant-drain, pruning, operations, fairness, databases, endpoints and subjects.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--contenders",
            split = ",",
            paramLabel = "NAME",
            description = "Some of floor, waybill, gruelbox, namastack, modulith and db-scheduler. One of Waybill's"
                    + " listeners is waybill-default, waybill-grouped, waybill-batch or waybill-jpa.")
    private List<String> contenders = new ArrayList<>();

    @Option(names = "--one-node", description = "Leave out the runs on several nodes.")
    private boolean oneNode;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Runs of each measure. The default is 3, or 2 if quick.")
    private @Nullable Integer rounds;

    @Option(
            names = "--events",
            paramLabel = "N",
            description = "The size of a run. The default is 6000, or 3000 if quick.")
    private @Nullable Integer events;

    @Option(
            names = "--backlog",
            paramLabel = "N",
            description = "The backlog of a relay, and of a drain that commits many events at once. The default is ten"
                    + " times --events.")
    private @Nullable Integer backlog;

    @Option(
            names = "--tenant-backlog",
            paramLabel = "N",
            description = "The busy tenant's backlog in fairness. The default is 1000000.")
    private int tenantBacklog = 1_000_000;

    @Option(
            names = "--tenant-databases",
            paramLabel = "N",
            description = "How many databases the measure databases creates and serves. The default is 200.")
    private int tenantDatabases = 200;

    @Option(
            names = "--snapshot",
            paramLabel = "DURATION",
            description = "How long the snapshot is held, in one run. The default is 90s, or 15s if quick.")
    private @Nullable Duration snapshot;

    @Option(
            names = "--watch",
            paramLabel = "DURATION",
            description = "How long quiet counts the WAL. slow-listener settles for a third of it, and counts for"
                    + " another. fairness counts for all of it, databases for two thirds, and endpoints for twice as long."
                    + " The default is 15s, which takes in one of a node's heartbeats.")
    private Duration watch = Duration.ofSeconds(15);

    @Option(
            names = "--warm-up",
            paramLabel = "N",
            description = "Events for each JVM before any count. The default is 30000, or 6000 if quick.")
    private @Nullable Integer warmUp;

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            description = "The listener threads to try for each peer, which then runs with its best. The default is"
                    + " 4,8,16.")
    private List<Integer> threads = new ArrayList<>();

    public int rounds() {
        return within("--rounds", requireNonNullElse(rounds, quick ? 2 : 3), 1, 1000);
    }

    /** Chooses among the usual measures and those that the brokers add. */
    public Plan plan(List<Measure> relays) {
        int count = within("--events", requireNonNullElse(events, quick ? 3000 : 6000), 100, 10_000_000);
        Duration held = requireNonNullElse(snapshot, Duration.ofSeconds(quick ? 15 : 90));
        if (held.toMillis() < 100 || held.toHours() >= 24) {
            throw CommandFailure.usage("--snapshot must be from 100ms to under a day.");
        }
        if (watch.toSeconds() < 1 || watch.toHours() >= 1) {
            throw CommandFailure.usage("--watch must be from 1s to under an hour.");
        }
        Size size = new Size(
                count,
                within("--backlog", requireNonNullElse(backlog, 10 * count), 400, 100_000_000),
                held,
                watch,
                within("--tenant-backlog", tenantBacklog, 400, 4_000_000),
                within("--tenant-databases", tenantDatabases, 2, 1000));
        threads.forEach(tried -> within("--threads", tried, 1, 256));

        List<Measure> all = new ArrayList<>(Comparison.measures(quick));
        all.add(Scale.measure());
        all.addAll(Distant.measures(quick));
        all.addAll(Deployed.measures(quick));
        all.addAll(Singles.measures(quick));
        all.addAll(relays);
        List<Measure> chosen = Selection.among(contenders, Selection.named(only, all));
        return new Plan(
                oneNode ? Selection.onOneNode(chosen) : chosen,
                size,
                rounds(),
                within("--warm-up", requireNonNullElse(warmUp, quick ? 6000 : 30_000), 0, 10_000_000),
                threads.isEmpty() ? List.of(4, 8, 16) : threads,
                quick);
    }

    private static int within(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw CommandFailure.usage(option + " must be from " + least + " to " + most + ".");
        }
        return value;
    }
}
