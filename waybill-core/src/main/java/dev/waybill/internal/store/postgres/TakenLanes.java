package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.listOf;
import static dev.waybill.internal.store.postgres.PostgresDriver.longsOrNull;
import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.LaneStore.Change;
import dev.waybill.internal.store.LaneStore.Lock;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Refusal;
import dev.waybill.internal.store.LaneStore.Setback;
import dev.waybill.internal.store.LaneStore.Taken;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two ends of a transaction that holds a lane. Its beginning moves the cursor, so most ends have nothing to write. */
final class TakenLanes {

    /** The parameters that {@link #move} gives. */
    static final String MOVE = "?, ?, ?, ?, ?, ?, ?, ?, ?";

    private static final String TAKE = """
            SELECT waybill_take(%1$s, ?, ?, %2$s, %2$s), current_setting('transaction_isolation') = 'read committed';
            DECLARE listener_transaction CURSOR WITH HOLD FOR SELECT waybill_refuse_commit()""";
    private static final String TAKE_ONE = TAKE.formatted(MOVE, "ARRAY[?::text]");
    private static final String TAKE_MANY = TAKE.formatted(MOVE, "?");
    private static final String CLOSE = "CLOSE listener_transaction";
    private static final String AMEND =
            CLOSE + "; SELECT waybill_amend(?, ?, ?, ?, ?, ?, ?::bigint[], ?::bigint[], ?::bigint[])";
    private static final String SET_BACK = "; SELECT waybill_set_back(?, ?::bigint[], ?::integer[], ?::bigint[], ?, ?)";
    private static final String NO_SUCH_CURSOR = "34000";

    private final Prepared close = new Prepared(CLOSE);
    private final Prepared closeAndCommit = new Prepared(CLOSE + "; COMMIT");
    private final Prepared takeOne;
    private final Prepared takeMany;
    private final Prepared takeForRelay;
    private final Prepared commitAndTakeOne;
    private final Prepared amend;
    private final Prepared amendAndCommit;
    private final Prepared setBackAndCommit;

    TakenLanes(PostgresDialect db) {
        takeOne = db.prepare(TAKE_ONE);
        takeMany = db.prepare(TAKE_MANY);
        // At a stricter level the commit could be refused, after the events have gone out.
        takeForRelay = db.begin(TAKE_MANY);
        commitAndTakeOne = db.prepare(CLOSE + "; COMMIT; BEGIN; " + TAKE_ONE);
        amend = db.prepare(AMEND);
        amendAndCommit = db.prepare(AMEND + "; COMMIT");
        setBackAndCommit = db.prepare(AMEND + SET_BACK + "; COMMIT");
    }

    Lock take(Connection connection, LockRequest request) throws SQLException {
        int events = request.events().size();
        return take(events == 0 ? takeForRelay : events == 1 ? takeOne : takeMany, connection, request);
    }

    Lock commitAndTake(Connection connection, LockRequest next) throws SQLException {
        try {
            return take(commitAndTakeOne, connection, next);
        } catch (SQLException e) {
            throw explained(e);
        }
    }

    void commit(Connection connection, LockRequest request, Progress progress) throws SQLException {
        if (request.foresaw(progress)) {
            end(closeAndCommit, connection, List.of());
        } else {
            end(
                    progress.setbacks().isEmpty() ? amendAndCommit : setBackAndCommit,
                    connection,
                    changes(request, progress));
        }
    }

    void settle(Connection connection, LockRequest request, Progress progress) throws SQLException {
        if (request.foresaw(progress)) {
            end(close, connection, List.of());
        } else {
            end(amend, connection, changes(request, progress));
        }
    }

    static List<@Nullable Object> move(Change change, long position) {
        Stamp.Anchor anchor = change.from().anchor();
        return new ArrayList<>(Arrays.<@Nullable Object>asList(
                change.lane().subscription(),
                change.lane().number(),
                change.from().generation(),
                change.from().value(),
                anchor == null ? 0 : anchor.position(),
                anchor == null ? null : anchor.sequencedAt(),
                change.to().generation(),
                change.to().value(),
                position));
    }

    private static Lock take(Prepared sql, Connection connection, LockRequest request) throws SQLException {
        List<StoredEvent> events = request.events();
        boolean alone = events.size() == 1;
        List<@Nullable Object> parameters = move(request.change(), request.position());
        parameters.add(request.slots());
        parameters.add(Math.toIntExact(request.timeout().toMillis()));
        parameters.add(alone ? events.get(0).source() : texts(events, StoredEvent::source));
        parameters.add(alone ? events.get(0).id() : texts(events, StoredEvent::id));
        Lock lock = sql.with(parameters.toArray())
                .one(connection, row -> lock(row, PostgresSessions.sendsOnlyWhatItIsGiven(connection)));
        if (lock instanceof Refusal) {
            connection.rollback();
        }
        return lock;
    }

    /** Above READ COMMITTED a take often fails, and in a chain that could not be told from a failed commit. */
    private static Lock lock(ResultSet row, boolean driverCanChain) throws SQLException {
        Array answer = row.getArray(1);
        if (answer == null) {
            return Refusal.LANE_LOST;
        }
        List<Integer> fromOne = listOf(answer, Integer[].class);
        if (fromOne.contains(0)) {
            return Refusal.NO_SLOT;
        }
        BitSet claimedBefore = new BitSet();
        fromOne.forEach(index -> claimedBefore.set(index - 1));
        return new Taken(claimedBefore, driverCanChain && row.getBoolean(2));
    }

    private static List<@Nullable Object> changes(LockRequest request, Progress progress) {
        List<@Nullable Object> parameters = new ArrayList<>(Arrays.<@Nullable Object>asList(
                request.lane().subscription(),
                request.lane().number(),
                request.change().to().generation(),
                request.change().to().value(),
                progress.position(),
                request.lane().ordered(),
                longsOrNull(progress.park()),
                longsOrNull(progress.done()),
                longsOrNull(progress.unclaim())));
        List<Setback> setbacks = progress.setbacks();
        if (!setbacks.isEmpty()) {
            parameters.addAll(List.of(
                    request.lane().subscription(),
                    texts(setbacks, Setback::event),
                    texts(setbacks, Setback::attempts),
                    texts(
                            setbacks,
                            each -> each.delay() == null ? null : each.delay().toMillis()),
                    texts(setbacks, Setback::mark),
                    texts(setbacks, Setback::error)));
        }
        return parameters;
    }

    private static void end(Prepared last, Connection connection, List<@Nullable Object> parameters)
            throws SQLException {
        try {
            last.with(parameters.toArray()).execute(connection);
        } catch (SQLException e) {
            throw explained(e);
        }
    }

    private static SQLException explained(SQLException error) {
        return NO_SUCH_CURSOR.equals(error.getSQLState())
                ? new SQLException(
                        "The listener ended its transaction, and with it its claim. Throw an exception instead.",
                        "2D000",
                        error)
                : error;
    }
}
