package dev.waybill.demo;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Kills a worker each time the count of published events passes one of its seeded marks. */
final class Killer {

    private final Fleet fleet;
    private final Screen screen;
    private final SplittableRandom random;
    private final int[] marks;
    private int done;

    Killer(Settings settings, Fleet fleet, Screen screen) {
        this.fleet = fleet;
        this.screen = screen;
        random = new SplittableRandom(settings.seed());
        // One mark in each equal stretch of the run, so that they neither bunch nor fall after the last event.
        marks = IntStream.range(0, settings.kills())
                .map(stretch -> (int)
                        (((long) stretch * settings.events() + random.nextInt(settings.events())) / settings.kills()))
                .toArray();
    }

    int done() {
        return done;
    }

    boolean finished() {
        return done == marks.length;
    }

    /** A kill that is due waits for a worker that is in the middle of something. */
    void killIfDue(Connection connection, Progress progress) throws SQLException, IOException {
        if (finished() || progress.published() < marks[done]) {
            return;
        }
        List<Fleet.Member> busy = fleet.midTransaction(connection);
        if (busy.isEmpty()) {
            return;
        }
        Fleet.Member victim = busy.get(random.nextInt(busy.size()));
        fleet.killAndReplace(victim);
        done++;
        screen.note("SIGKILL to worker " + victim.number() + " (pid "
                + victim.process().pid() + ") after " + progress.published() + " events. Restarting it.");
    }
}
