package dev.waybill.crashtest.workload;

import dev.waybill.PermanentFailure;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Random;

/** Random failures of the application's own code. They are off while a fault is timed. */
final class Mishaps {

    private final Stage stage;
    private final Random random;
    private volatile boolean on;

    Mishaps(Stage stage, long seed) {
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
