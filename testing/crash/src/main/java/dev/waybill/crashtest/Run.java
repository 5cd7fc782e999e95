package dev.waybill.crashtest;

import dev.waybill.crashtest.check.Checker;
import dev.waybill.crashtest.check.Findings;
import dev.waybill.crashtest.check.Privacy;
import dev.waybill.crashtest.check.Records;
import dev.waybill.crashtest.check.Violation;
import dev.waybill.crashtest.check.Waits;
import dev.waybill.crashtest.cluster.Backlog;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Diary;
import dev.waybill.crashtest.cluster.Erasures;
import dev.waybill.crashtest.cluster.Operator;
import dev.waybill.crashtest.faults.Stopwatch;
import dev.waybill.crashtest.faults.Storm;
import dev.waybill.crashtest.faults.Striker;
import dev.waybill.crashtest.workload.Acknowledgements;
import dev.waybill.crashtest.workload.Amounts;
import dev.waybill.crashtest.workload.Receiver;
import dev.waybill.crashtest.workload.Route;
import dev.waybill.crashtest.workload.Services;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.crashtest.workload.Tables;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;

/** A run's course: timed faults, the storm, the calm in which delivery catches up, and the check. */
final class Run {

    private final Plan plan;
    private final PrintWriter progress;
    private final long start = SharedClock.millis();

    Run(Plan plan, PrintWriter progress) {
        this.plan = plan;
        this.progress = progress;
    }

    Report in(Path folder, String command) throws IOException, InterruptedException, ExecutionException, SQLException {
        say("Starting the servers and the nodes. Their logs are in " + folder + ".");
        try (Diary diary = new Diary(folder);
                Cluster cluster = new Cluster(plan, folder, diary)) {
            cluster.start();
            Striker striker = new Striker(cluster);
            List<Stopwatch.Span> spans;
            Erasures erasures = new Erasures(cluster);
            try (Operator operator = new Operator(cluster, erasures)) {
                say("Timing " + plan.faults().timed().size() + " faults, one at a time.");
                spans = Stopwatch.run(cluster, striker, new Backlog(cluster, operator));
                say("Letting faults overlap for " + (plan.until().isSet() ? "at most " : "") + plan.seconds() + " s.");
                operator.meddle(true);
                Storm.run(cluster, striker, operator);
                operator.meddle(false);
                say("Waiting for delivery to catch up.");
                catchUpAndStop(cluster, operator);
                if (plan.seconds() > 0) {
                    operator.awaitAnErasure();
                }
            }
            say("Checking.");
            List<String> urls =
                    cluster.databases().stream().map(TestDatabase::url).toList();
            Records records = Records.read(
                    urls, Receiver.fileIn(folder), Acknowledgements.fileIn(folder), cluster.lostInFailover());
            return report(command, cluster, striker.landed(), spans, records, erasures.finish());
        }
    }

    /** A slow publisher could otherwise commit between the last look and the stop, and its events would seem lost. */
    private static void catchUpAndStop(Cluster cluster, Operator operator)
            throws IOException, InterruptedException, SQLException {
        cluster.closeSilencedConnections();
        try (Connection barrier = cluster.databases().get(0).begin()) {
            Tables.closeTurnstiles(barrier);
            catchUp(cluster, operator);
            cluster.close();
        }
    }

    private static void catchUp(Cluster cluster, Operator operator) throws IOException, InterruptedException {
        Backlog backlog = new Backlog(cluster, operator);
        long deadline = Long.MAX_VALUE;
        while (backlog.awaitEmpty() && SharedClock.millis() < deadline) {
            if (operator.seesNoWork()) {
                return;
            }
            deadline = Math.min(deadline, SharedClock.millis() + Backlog.PATIENCE.toMillis());
        }
        cluster.surprise("Delivery did not catch up: " + operator.describe());
    }

    private Report report(
            String command,
            Cluster cluster,
            Map<String, Long> landed,
            List<Stopwatch.Span> spans,
            Records records,
            Privacy privacy) {
        Findings findings = Checker.check(records, privacy);
        Map<String, Long> resumed = new TreeMap<>();
        Map<String, Map<String, Long>> byConsumer = new TreeMap<>();
        for (Stopwatch.Span span : spans) {
            String kind = span.fault().label();
            Waits.longest(records, span.from(), span.until(), Route.POISON_KEY).forEach((consumer, millis) -> {
                resumed.merge(kind, millis, Math::max);
                byConsumer.computeIfAbsent(kind, none -> new TreeMap<>()).merge(consumer, millis, Math::max);
            });
        }
        List<String> problems = new ArrayList<>(findings.examples());
        problems.addAll(cluster.surprises());
        if (cluster.activity().snapshot().containsKey(Amounts.LEAK)) {
            problems.add("A sensitive value went to the broker in the clear.");
        }
        if (records.published().isEmpty()) {
            problems.add("Nothing was published, so nothing was shown.");
        } else if (findings.openedValues() == 0) {
            problems.add("Nobody's value was opened, so nothing was shown about erasure.");
        }
        long faults = landed.values().stream().mapToLong(Long::longValue).sum();
        long singles = Services.SINGLE_EVENT_LISTENERS.stream()
                .mapToLong(listener -> findings.delivered().getOrDefault(listener, 0L))
                .sum();
        if (singles < plan.until().deliveries() || faults < plan.until().faults()) {
            problems.add("The time ran out before --deliveries and --faults were reached.");
        }
        return new Report(
                problems.isEmpty(),
                command,
                describe(cluster.databases().get(0)),
                (SharedClock.millis() - start) / 1000,
                records.published().size(),
                singles,
                faults,
                records.lostInFailover().size(),
                findings.excused(),
                findings.count(Violation.LOST),
                findings.count(Violation.VANISHED),
                findings.count(Violation.PHANTOM),
                findings.count(Violation.WRONG_TENANT),
                findings.count(Violation.DUPLICATED),
                findings.count(Violation.OUT_OF_ORDER),
                findings.count(Violation.UNBALANCED),
                findings.count(Violation.VALUE_LOST),
                findings.count(Violation.OPENED_AFTER_ERASURE),
                findings.erasures(),
                findings.openedValues(),
                findings.lateNulls(),
                findings.repeatedCalls(),
                findings.delivered(),
                landed,
                resumed,
                byConsumer,
                cluster.activity().snapshot(),
                problems);
    }

    private String describe(TestDatabase database) {
        String sql = plan.database() == Plan.Database.POSTGRES
                ? "SELECT 'PostgreSQL', current_setting('server_version'), 'fsync=' || current_setting('fsync'),"
                        + " 'synchronous_commit=' || current_setting('synchronous_commit')"
                : "SELECT version(), concat('innodb_flush_log_at_trx_commit=', @@innodb_flush_log_at_trx_commit),"
                        + " concat('sync_binlog=', @@sync_binlog)";
        return database.rows(sql).get(0);
    }

    private void say(String line) {
        progress.printf(Locale.ROOT, "%4d s  %s%n", (SharedClock.millis() - start) / 1000, line);
        progress.flush();
    }
}
