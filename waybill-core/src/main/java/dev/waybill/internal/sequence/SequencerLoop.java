package dev.waybill.internal.sequence;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sequence.SequencerQueue.Task;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Sessions.SqlWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread per node that works through the queue, and outlives any outage. */
public final class SequencerLoop {

    private static final Logger log = LoggerFactory.getLogger(SequencerLoop.class);
    private static final Duration STALLED = Duration.ofSeconds(5);
    private static final Duration FAREWELL = Duration.ofSeconds(2);

    private final LogStore store;
    private final Connections connections;
    private final Messages messages;
    private final Role role;
    private final SequencerQueue queue;
    private final Trouble trouble = new Trouble("look for events in the database");
    private final Backoff outage = Backoff.forOutage();
    private final Thread thread = Threads.factory("pump").newThread(this::run);
    private volatile @Nullable Session session;
    private volatile @Nullable Long busySince;

    public SequencerLoop(LogStore store, Connections connections, Messages messages, Role role) {
        this.store = store;
        this.connections = connections;
        this.messages = messages;
        this.role = role;
        this.queue = role.queue;
    }

    public void start() {
        thread.start();
    }

    /** Hands over to the other nodes, if the database answers promptly. */
    public void stop() {
        queue.close();
        Threads.awaitEnd(thread, FAREWELL, () -> Optional.ofNullable(session).ifPresent(Session::destroy));
    }

    public Optional<String> problem() {
        Long since = busySince;
        return since != null && System.nanoTime() - since > STALLED.toNanos()
                ? Optional.of("Waybill has waited more than 5 s for a connection or for the database's answer.")
                : trouble.problem();
    }

    private void run() {
        for (Task task = queue.next(); task != null; task = queue.next()) {
            perform(task);
        }
        try {
            if ((role.delivers() || queue.hasLeftovers()) && trouble.problem().isEmpty()) {
                withConnection(this::tell);
            }
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not wake the other nodes. They will find the work at their next poll.", e);
        }
    }

    private void perform(Task task) {
        busySince = System.nanoTime();
        try {
            withConnection(
                    switch (task) {
                        case PASS -> role::pass;
                        case POLL -> role::poll;
                        case SCHEDULED -> role::publishDue;
                        case TELL -> this::tell;
                    });
            // Only a poll proves the database fit: a pass with nothing to move succeeds on a read-only one too.
            if (task == Task.POLL) {
                trouble.succeeded();
                outage.reset();
            }
        } catch (SQLException | RuntimeException | Error e) {
            trouble.failed(e);
            Duration wait = outage.next();
            for (Task each : Task.values()) {
                queue.rest(each, wait);
            }
            queue.add(task, Duration.ZERO);
            queue.add(Task.POLL, Duration.ZERO);
        } finally {
            busySince = null;
        }
    }

    private void tell(Connection connection) throws SQLException {
        store.send(connection, messages.poll());
    }

    private void withConnection(SqlWork work) throws SQLException {
        try (Session opened = connections.open(Connections.PATIENCE)) {
            session = opened;
            opened.workOrDestroy(work);
            opened.finished();
        }
    }
}
