package dev.waybill.cli.output;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A sign of life during long work: one line that is redrawn in a terminal, and a line every ten seconds elsewhere. */
public final class Progress implements AutoCloseable {

    private static final String CLEAR_LINE = "\r\033[K";

    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final long began = System.nanoTime();
    private final PrintWriter err;
    private final int columns;
    private String what;
    private boolean drawn;

    /** No columns means that the line cannot be redrawn. */
    @SuppressWarnings("FutureReturnValueIgnored") // Closing ends it.
    Progress(PrintWriter err, int columns, String what) {
        this.err = err;
        this.columns = columns;
        this.what = what;
        ticker.scheduleWithFixedDelay(
                this::draw, columns > 0 ? 1000 : 10_000, columns > 0 ? 250 : 10_000, TimeUnit.MILLISECONDS);
    }

    public synchronized void update(String now) {
        what = now;
    }

    @Override
    public synchronized void close() {
        ticker.shutdown();
        if (drawn) {
            err.print(CLEAR_LINE);
            err.flush();
        }
    }

    private synchronized void draw() {
        if (ticker.isShutdown()) {
            return;
        }
        String line = Escape.text(what) + " (" + Words.duration(Duration.ofNanos(System.nanoTime() - began)) + ")";
        drawn = columns > 0;
        err.print(drawn ? CLEAR_LINE + Width.cut(line, columns - 1) : line + System.lineSeparator());
        err.flush();
    }
}
