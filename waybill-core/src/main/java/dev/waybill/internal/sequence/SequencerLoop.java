package dev.waybill.internal.sequence;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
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

/** Works through one database's queue, a task at a time, and outlives any outage. */
public final class SequencerLoop {

    private static final Logger log = LoggerFactory.getLogger(SequencerLoop.class);
    private static final Duration STALLED = Duration.ofSeconds(5);
    private static final Duration FAREWELL = Duration.ofSeconds(2);

    /** What the tasks mean on this kind of node. */
    public interface Tasks {

        void sequence(Connection connection) throws SQLException;

        void poll(Connection connection) throws SQLException;

        /** Only a node that sequences learns of scheduled events. */
        default void publishDue(Connection connection) throws SQLException {}

        /** Whether this node may have work that the others think is in hand. */
        boolean delivers();
    }

    private final LogStore store;
    private final Connections connections;
    private final Messages messages;
    private final Tasks tasks;
    private final SequencerQueue queue;
    private final Trouble trouble = new Trouble("look for events in the database");
    private final Backoff outage = Backoff.forOutage();
    private final Loop loop;
    private volatile boolean stopping;
    private volatile @Nullable Session session;
    private volatile @Nullable Long busySince;

    /** When the first task since the last that succeeded began. */
    private volatile @Nullable Long unansweredSince;

    public SequencerLoop(
            LogStore store,
            Connections connections,
            Messages messages,
            SequencerQueue queue,
            Tasks tasks,
            Threading threading) {
        this.store = store;
        this.connections = connections;
        this.messages = messages;
        this.queue = queue;
        this.tasks = tasks;
        this.loop = threading.loop("sequencer", this::step);
        queue.onChange(loop::wake);
    }

    public void start() {
        loop.start();
    }

    /** Hands over to the other nodes, if the database answers promptly. */
    public void stop() {
        stopping = true;
        loop.awaitEnd(FAREWELL, () -> Optional.ofNullable(session).ifPresent(Session::destroy));
    }

    /** Whether the database has failed or hung for so long. It also asks again, for the next call to go by. */
    public boolean isUnansweredFor(Duration time) {
        queue.add(Task.POLL, Duration.ZERO);
        Long since = unansweredSince;
        return since != null && System.nanoTime() - since > time.toNanos();
    }

    /** Hands nothing over. */
    public void abandon() {
        stopping = true;
        loop.cancel();
        Optional.ofNullable(session).ifPresent(Session::destroy);
    }

    public Optional<String> problem() {
        Long since = busySince;
        return since != null && System.nanoTime() - since > STALLED.toNanos()
                ? Optional.of("Waybill has waited more than 5 s for a connection or for the database's answer.")
                : trouble.problem();
    }

    private long step() {
        if (stopping) {
            sayFarewell();
            return Loop.DONE;
        }
        Task task = queue.takeDue();
        if (task != null) {
            perform(task);
        }
        return queue.nanosUntilDue();
    }

    private void sayFarewell() {
        try {
            if ((tasks.delivers() || queue.hasLeftovers()) && trouble.problem().isEmpty()) {
                run(Task.WAKE_OTHERS);
            }
        } catch (SQLException | RuntimeException e) {
            log.debug("Could not wake the other nodes. They will find the work at their next poll.", e);
        }
    }

    private void perform(Task task) {
        busySince = System.nanoTime();
        if (unansweredSince == null) {
            unansweredSince = busySince;
        }
        try {
            run(task);
            unansweredSince = null;
            // Only a poll proves the database fit: sequencing no events succeeds on a read-only one too.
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

    private void run(Task task) throws SQLException {
        SqlWork work = switch (task) {
            case SEQUENCE -> tasks::sequence;
            case POLL -> tasks::poll;
            case PUBLISH_DUE -> tasks::publishDue;
            case WAKE_OTHERS -> connection -> store.send(connection, messages.poll());
        };
        try (Session opened = task == Task.SEQUENCE && store.sequencesInAutoCommit()
                ? connections.openKeepingAutoCommit(Connections.PATIENCE)
                : connections.open(Connections.PATIENCE)) {
            session = opened;
            opened.workOrDestroy(work);
            opened.finished();
        }
    }
}
