package dev.waybill.crashtest.workload;

import dev.waybill.PermanentFailure;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;

/** Random failures of the application's own code. They are off while a fault is timed. */
final class Mishaps {

    private static final int SLOW_EVERY_MILLIS = 20_000;
    private static final int SLOW_FOR_MILLIS = 5_000;
    private static final int SLOW_EVENT_MILLIS = 250;

    private static final int BURST_EVERY_MILLIS = 5_000;

    /** Longer than a publisher rests between two transactions. */
    private static final int BURST_FOR_MILLIS = 500;

    private final Stage stage;
    private final Accounts accounts;
    private final Random random;
    private volatile boolean on;

    Mishaps(Stage stage, Accounts accounts, long seed) {
        this.accounts = accounts;
        this.stage = stage;
        this.random = new Random(seed);
    }

    void turn(boolean on) {
        this.on = on;
    }

    boolean happens(int oneIn, String what) {
        boolean happens = on && random.nextInt(oneIn) == 0;
        if (happens) {
            stage.did(what);
        }
        return happens;
    }

    /** From time to time one hot key and one ordinary key are slow, the same ones on every node. */
    void slowDown(String account) throws InterruptedException {
        long now = SharedClock.millis();
        if (on && now % SLOW_EVERY_MILLIS < SLOW_FOR_MILLIS && accounts.isPicked(account, now / SLOW_EVERY_MILLIS)) {
            stage.did("slowEvents");
            Thread.sleep(SLOW_EVENT_MILLIS);
        }
    }

    /** Whether the tenant that publishes in bursts is between two. They come at the same time on every node. */
    boolean isBetweenBursts() {
        return on && SharedClock.millis() % BURST_EVERY_MILLIS >= BURST_FOR_MILLIS;
    }

    /** Fails a listener after it has written its effect. */
    void inListener(int oneIn, Connection connection) {
        if (happens(oneIn, "listenerFailures")) {
            throw new IllegalStateException("A planned failure.");
        }
        if (happens(oneIn * 5, "permanentFailures")) {
            throw new PermanentFailure("A planned failure, for the operator.");
        }
        if (happens(oneIn * 5, "swallowedErrors")) {
            try {
                Jdbc.execute(connection, "INSERT INTO turnstile VALUES (0)");
            } catch (SQLException swallowed) {
                // On PostgreSQL the transaction is now aborted, and the library has to notice.
            }
        }
    }
}
