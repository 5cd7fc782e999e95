package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.FailureStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Listing, retrying and skipping FAILED events. */
final class FailureWork {

    private static final int PAGE = 100;
    private static final int MOST_AT_ONCE = 1_000_000;

    private interface Change {
        int apply(Connection connection, int subscription, List<Long> positions) throws SQLException;
    }

    private final Desk desk;
    private final FailureStore store;

    FailureWork(Desk desk) {
        this.desk = desk;
        this.store = desk.store().failures(desk.whose());
    }

    List<FailedEvent> list(Failures selection) {
        int limit = pageSize(selection);
        return desk.read(connection -> store.list(connection, checked(connection, selection), limit));
    }

    List<FailureGroup> groups(Failures selection) {
        int limit = pageSize(selection);
        return desk.read(connection -> store.groups(connection, checked(connection, selection), limit));
    }

    int retry(Failures selection) {
        return change(selection, (connection, subscription, positions) -> {
            int retried = store.retry(connection, subscription, positions);
            if (retried > 0) {
                desk.record(connection, "retry", subscription, describe(retried, positions), "");
            }
            return retried;
        });
    }

    int skip(Failures selection, String reason) {
        if (Names.freeText("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is blank. Say why, for whoever traces these events later.");
        }
        return change(selection, (connection, subscription, positions) -> {
            desk.store().subscriptions().lockLanes(connection, subscription);
            List<Long> failed = store.lock(connection, subscription, positions);
            if (!failed.isEmpty()) {
                long action = desk.record(connection, "skip", subscription, describe(failed.size(), positions), reason);
                desk.store().pending().skip(connection, subscription, failed, action);
            }
            return failed.size();
        });
    }

    private int change(Failures selection, Change change) {
        if (required("selection", selection).isDryRun()) {
            return desk.read(connection -> find(connection, selection).values().stream()
                    .mapToInt(List::size)
                    .sum());
        }
        return desk.change(connection -> {
            int changed = 0;
            for (Map.Entry<Integer, List<Long>> found :
                    find(connection, selection).entrySet()) {
                changed += change.apply(connection, found.getKey(), found.getValue());
            }
            return changed;
        });
    }

    private Map<Integer, List<Long>> find(Connection connection, Failures selection) throws SQLException {
        return store.find(
                connection,
                checked(connection, selection),
                Objects.requireNonNullElse(selection.limit(), MOST_AT_ONCE));
    }

    /** A misspelt name must not look like a subscription with nothing FAILED. */
    private Failures checked(Connection connection, Failures selection) throws SQLException {
        String subscription = selection.subscription();
        if (subscription != null) {
            desk.find(connection, subscription);
        }
        return selection;
    }

    private static int pageSize(Failures selection) {
        return between(
                "limit",
                Objects.requireNonNullElse(required("selection", selection).limit(), PAGE),
                1,
                1000);
    }

    private static String describe(int count, List<Long> positions) {
        return positions.size() == 1
                ? "the event at position " + positions.get(0)
                : count + " events from position " + positions.get(0) + " to " + positions.get(positions.size() - 1);
    }
}
