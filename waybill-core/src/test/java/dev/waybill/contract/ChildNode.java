package dev.waybill.contract;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A node in a process of its own. Its arguments are a URL, what its listener does, and whether it is grouped. */
final class ChildNode {

    static final String STARTED = "the node has started";
    static final String INSIDE = "inside the listener";
    static final int HALTED = 42;

    enum Behaviour {
        APPLY,
        HALT_ON_E40,
        /** The test kills or freezes it there. */
        WAIT_IN_E40,
        /** An external listener that hangs in its call, until the file that a fourth argument names exists. */
        WAIT_IN_CALL
    }

    private ChildNode() {}

    public static void main(String[] arguments) throws IOException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(arguments[0]);
        pool.setMinimumIdle(0);
        Behaviour behaviour = Behaviour.valueOf(arguments[1]);
        Listener listener = Rig.applying("l", (event, tx) -> {
            if (event.id().equals("e40") && behaviour == Behaviour.HALT_ON_E40) {
                Runtime.getRuntime().halt(HALTED);
            }
            if (event.id().equals("e40") && behaviour == Behaviour.WAIT_IN_E40) {
                System.out.println(INSIDE);
                Thread.sleep(Long.MAX_VALUE);
            }
        });
        if (Boolean.parseBoolean(arguments[2])) {
            listener.grouped();
        }
        ExternalListener external = ExternalListener.named("x")
                .lease(Duration.ofSeconds(1))
                .on(Rig.TYPE, byte[].class, event -> {
                    System.out.println(INSIDE + " " + event.idempotencyKey());
                    Wait.until(() -> Files.exists(Path.of(arguments[3])));
                    throw new PermanentFailure("the sleeper's verdict");
                });
        Waybill.builder(pool)
                .listener(
                        behaviour == Behaviour.WAIT_IN_CALL
                                ? external
                                : listener.lanes(1).retry(Rig.QUICK).timeout(Duration.ofSeconds(3)))
                .start();
        System.out.println(STARTED);
        // Ends with the test's JVM, should that die first.
        System.in.readAllBytes();
    }
}
