package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.FailureStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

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
            String errors = errors(connection, selection, subscription, positions);
            int retried = store.retry(connection, subscription, positions);
            if (retried > 0) {
                desk.record(connection, "retry", subscription, describe(connection, retried, positions) + errors, "");
            }
            return retried;
        });
    }

    int skip(Failures selection, String reason) {
        Names.reason(reason);
        return change(selection, (connection, subscription, positions) -> {
            desk.store().subscriptions().lockLanes(connection, subscription);
            List<Long> failed = store.lock(connection, subscription, positions);
            if (!failed.isEmpty()) {
                String detail = describe(connection, failed.size(), positions)
                        + errors(connection, selection, subscription, positions);
                long action = desk.record(connection, "skip", subscription, detail, reason);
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

    private String describe(Connection connection, int count, List<Long> positions) throws SQLException {
        if (positions.size() > 1) {
            return count + " events from position " + positions.get(0) + " to " + positions.get(positions.size() - 1);
        }
        String id = desk.store().history().summaries(connection, positions, 1).stream()
                .map(event -> Text.quote(event.id()) + " ")
                .collect(Collectors.joining());
        return "the event " + id + "at position " + positions.get(0);
    }

    /** As their groups have them, without the events' values, because the record is never pruned. */
    private String errors(Connection connection, Failures selection, int subscription, List<Long> positions)
            throws SQLException {
        List<String> errors = store.errors(connection, selection, subscription, positions.get(positions.size() - 1));
        if (errors.isEmpty()) {
            return "";
        }
        return (errors.size() == 1 ? ", with the error " : ", with " + errors.size() + " errors, most often ")
                + Text.quote(errors.get(0));
    }
}
