package dev.waybill.bench.schedule;

import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Server;
import dev.waybill.bench.jvm.Jvms;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.measure.Stage;
import dev.waybill.bench.measure.Trial;
import dev.waybill.bench.report.Results;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one run at a time, each on fresh tables, and tells of it. */
public final class Runner {

    private final Server server;
    private final Jvms jvms;
    private final Results results;
    private final PrintWriter progress;
    private final long began = System.nanoTime();
    private volatile @Nullable Arena current;

    public Runner(Server server, Jvms jvms, Results results, PrintWriter progress) {
        this.server = server;
        this.jvms = jvms;
        this.results = results;
        this.progress = progress;
    }

    Results results() {
        return results;
    }

    Map<String, Double> run(String what, Trial trial, Size size, Stage.Threads threads) throws Exception {
        String name = what + ", " + trial.contender();
        Map<String, Double> figures = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        try (Arena arena = Arena.create(server)) {
            current = arena;
            figures.putAll(trial.run().on(new Stage(arena, size, jvms, threads, results::settings)));
        } catch (CommandFailure e) {
            throw e.status() == ExitStatus.FAILED ? CommandFailure.failed(name + ": " + e.getMessage()) : e;
        }
        long seconds = (System.nanoTime() - began) / 1_000_000_000;
        progress.printf(
                Locale.ROOT,
                "%2d:%02d  %s: %s%n",
                seconds / 60,
                seconds % 60,
                name,
                figures.entrySet().stream()
                        .map(figure -> Results.format(figure.getValue()) + " " + figure.getKey())
                        .collect(Collectors.joining("; ")));
        return figures;
    }

    /** For Ctrl-C, which must not leave a run's tables on someone's server. */
    public void abandon() {
        jvms.stop();
        Arena arena = current;
        try {
            if (arena != null) {
                arena.close();
            }
        } catch (SQLException e) {
            progress.println("Could not drop the run's schema: " + e.getMessage());
        }
    }
}
