package dev.waybill.internal.sequence;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Holds one connection on which it hears other nodes. Losing it costs only time. */
public final class WakeUpListener {

    private static final Logger log = LoggerFactory.getLogger(WakeUpListener.class);
    /** A blocked read cannot be interrupted, so this is also how long a stop takes. */
    private static final Duration SLICE = Duration.ofMillis(50);
    /** A silent connection may be a dead one, and firewalls drop idle ones. */
    private static final Duration KEEP_ALIVE = Duration.ofSeconds(30);

    private static final Duration STOP_PATIENCE = Duration.ofSeconds(1);

    private final Sessions sessions;
    private final Connections lasting;
    private final Connections shared;
    private final SequencerQueue queue;
    private final Messages messages;
    private final Polling polling;
    private final Trouble trouble = new Trouble("hear other nodes");
    private final Backoff outage = Backoff.forOutage();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread = Threads.factory("wake-ups").newThread(this::run);
    private volatile @Nullable Session session;

    public WakeUpListener(
            Sessions sessions,
            Connections lasting,
            Connections shared,
            SequencerQueue queue,
            Messages messages,
            Polling polling) {
        this.sessions = sessions;
        this.lasting = lasting;
        this.shared = shared;
        this.queue = queue;
        this.messages = messages;
        this.polling = polling;
    }

    public void start() {
        thread.start();
    }

    public void stop() {
        stopping.countDown();
        Threads.awaitEnd(
                thread, STOP_PATIENCE, () -> Optional.ofNullable(session).ifPresent(Session::destroy));
    }

    private void run() {
        try {
            do {
                try (Session opened = lasting.open(Connections.PATIENCE)) {
                    session = opened;
                    opened.workOrDestroy(this::listen);
                } catch (SQLFeatureNotSupportedException e) {
                    log.warn("Events from other nodes will be found by polling only. {}", e.getMessage());
                    return;
                } catch (SQLException | RuntimeException | Error e) {
                    if (stopping.getCount() > 0) {
                        trouble.failed(e);
                        queue.add(SequencerQueue.Task.POLL, Duration.ZERO);
                    }
                }
            } while (!stopping.await(outage.next().toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void listen(Connection connection) throws SQLException {
        try (Sessions.Mailbox mailbox = sessions.listen(connection, this::useAnother)) {
            trouble.succeeded();
            outage.reset();
            polling.hearsOthers(true);
            // Messages sent before now were missed.
            queue.add(SequencerQueue.Task.POLL, Duration.ZERO);
            long checked = System.nanoTime();
            while (stopping.getCount() > 0) {
                for (String message : mailbox.receive(SLICE)) {
                    if (!messages.isOwn(message)) {
                        queue.add(Messages.taskFor(message), Duration.ZERO);
                    }
                }
                if (System.nanoTime() - checked > KEEP_ALIVE.toNanos()) {
                    if (!connection.isValid(5)) {
                        throw new SQLException("The connection no longer answers.");
                    }
                    checked = System.nanoTime();
                }
            }
        } finally {
            polling.hearsOthers(false);
        }
    }

    private void useAnother(Sessions.SqlWork work) throws SQLException {
        try (Session other = shared.open(Connections.PATIENCE)) {
            work.run(other.connection());
        }
    }
}
