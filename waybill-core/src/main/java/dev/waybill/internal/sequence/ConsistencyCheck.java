package dev.waybill.internal.sequence;

import dev.waybill.Status;
import dev.waybill.internal.store.RepairStore.Rewind;
import dev.waybill.internal.store.SchemaStore.Inconsistency;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore;
import dev.waybill.internal.store.SubscriptionStore.Known;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Mends what a move to another database has left out of step: a sequence that is behind its table, and a subscription
 * that is past the log's head, which would skip the events that get those positions next.
 */
public final class ConsistencyCheck {

    private static final Logger log = LoggerFactory.getLogger(ConsistencyCheck.class);
    private static final long BUSY_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long IDLE_NANOS = Duration.ofSeconds(10).toNanos();

    private final Store store;
    private long checkedAt = System.nanoTime();
    private long checkedHead;

    public ConsistencyCheck(Store store) {
        this.store = store;
    }

    /** Returns whether anything was out of step. When nothing is, it takes one round trip. */
    public boolean run(Connection connection) throws SQLException {
        List<Inconsistency> found = store.schema().inconsistencies(connection);
        for (Inconsistency each : found) {
            if (each.subscription() == null) {
                mendSequence(connection, each);
            } else {
                rewind(connection, each);
            }
        }
        return !found.isEmpty();
    }

    /** Runs at once if the log has become shorter, soon while it grows, and seldom while it rests. */
    boolean runIfDue(Connection connection, long head) throws SQLException {
        long rested = System.nanoTime() - checkedAt;
        if (head >= checkedHead && rested < (head == checkedHead ? IDLE_NANOS : BUSY_NANOS)) {
            return false;
        }
        boolean mended = run(connection);
        checkedAt = System.nanoTime();
        checkedHead = head;
        return mended;
    }

    private void mendSequence(Connection connection, Inconsistency behind) throws SQLException {
        store.subscriptions().withRegistry(connection, () -> {
            store.schema().mendSequence(connection, behind);
            return true;
        });
        log.warn(
                "The sequence of {} was at {}, although {} had been used, as after a move to another database."
                        + " Waybill has mended that.",
                behind.name(),
                behind.limit(),
                behind.reached());
    }

    private void rewind(Connection connection, Inconsistency past) throws SQLException {
        store.subscriptions()
                .withRegistry(connection, () -> rewindAndRecord(connection, past))
                .ifPresent(rewind -> log.error(
                        "The subscription {} had reached position {}, but the log ends at {}. The tables were not copied"
                                + " at one moment, so events may be lost. It goes on after position {}, without {} pending"
                                + " events that the log lacks. Have the publishers send what is missing again, under the"
                                + " same ids.",
                        past.name(),
                        past.reached(),
                        past.limit(),
                        rewind.position(),
                        rewind.forgotten()));
    }

    /** The answer is empty if another node has done it meanwhile, or the subscription is gone. */
    private Optional<Rewind> rewindAndRecord(Connection connection, Inconsistency past) throws SQLException {
        SubscriptionStore subscriptions = store.subscriptions();
        List<Known> found = subscriptions.find(connection, List.of(past.name()));
        if (found.isEmpty()) {
            return Optional.empty();
        }
        int id = found.get(0).id();
        subscriptions.lockLanes(connection, id);
        Optional<Rewind> rewind = store.repairs().forgetPastHead(connection, id, subscriptions.head(connection));
        if (rewind.isPresent()) {
            // An event that it has sent may come again from the outbox, with no attempt on record.
            if (found.get(0).kind() == Status.Kind.EXTERNAL) {
                store.repairs().doubt(connection, id);
            }
            String detail = "from position " + past.reached() + " to "
                    + rewind.get().position() + ", forgetting " + rewind.get().forgotten() + " pending";
            store.actions().add(connection, "waybill", "rewind", id, detail, "It was past the end of the log.");
        }
        return rewind;
    }
}
