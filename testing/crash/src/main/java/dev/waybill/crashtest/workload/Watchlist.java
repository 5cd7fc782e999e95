package dev.waybill.crashtest.workload;

import dev.waybill.SubjectKeys;
import dev.waybill.WaybillException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The latest copies that the operator has named. A node opens them over and over, so their keys stay in its cache. */
final class Watchlist {

    private static final Logger LOG = LoggerFactory.getLogger(Watchlist.class);
    private static final int LONGEST = 16;
    private static final Duration PERIOD = Duration.ofMillis(250);

    private final List<Copy> copies = new CopyOnWriteArrayList<>();

    void add(Copy copy) {
        copies.add(copy);
        if (copies.size() > LONGEST) {
            copies.remove(0);
        }
    }

    void start(SubjectKeys keys, Readings readings) {
        Thread thread = new Thread(
                () -> {
                    while (true) {
                        copies.forEach(copy -> open(copy, keys, readings));
                        LockSupport.parkNanos(PERIOD.toNanos());
                    }
                },
                "watchlist");
        thread.setDaemon(true);
        thread.start();
    }

    private static void open(Copy copy, SubjectKeys keys, Readings readings) {
        try {
            copy.open(keys, readings);
        } catch (WaybillException e) {
            // The store may be away, or a key missing until a node puts it back. The run's last reading decides.
            LOG.debug("A copy did not open.", e);
        }
    }
}
