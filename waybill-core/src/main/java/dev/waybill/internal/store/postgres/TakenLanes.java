package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.LaneStore.Bid;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Setback;
import dev.waybill.internal.store.LaneStore.Taken;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two ends of a transaction that holds a lane. Its beginning moves the cursor, so most ends have nothing to write. */
final class TakenLanes {

    private static final String TAKE = """
            SELECT waybill_take(?, ?, ?, ?, ?, %1$s, %1$s), current_setting('transaction_isolation') = 'read committed';
            DECLARE listener_transaction CURSOR WITH HOLD FOR SELECT waybill_refuse_commit()""";
    private static final String TAKE_ONE = TAKE.formatted("ARRAY[?::text]");
    private static final String TAKE_MANY = TAKE.formatted("?");
    private static final String CLOSE = "CLOSE listener_transaction";
    private static final String AMEND =
            CLOSE + "; SELECT waybill_amend(?, ?, ?, ?, ?, ?::bigint[], ?::bigint[], ?::bigint[])";
    private static final String SET_BACK =
            "; SELECT waybill_set_back(?, ?::bigint[], ?::integer[], ?::bigint[], ?::boolean[], ?)";
    private static final String NO_SUCH_CURSOR = "34000";

    private final Sql close = new Sql(CLOSE);
    private final Sql closeAndCommit = new Sql(CLOSE + "; COMMIT");
    private final Sql takeOne;
    private final Sql takeMany;
    private final Sql takeForRelay;
    private final Sql commitAndTakeOne;
    private final Sql amend;
    private final Sql amendAndCommit;
    private final Sql setBackAndCommit;

    TakenLanes(Namespace namespace) {
        takeOne = namespace.sql(TAKE_ONE);
        takeMany = namespace.sql(TAKE_MANY);
        // At a stricter level the commit could be refused, after the events have gone out.
        takeForRelay = namespace.begin(TAKE_MANY);
        commitAndTakeOne = namespace.sql(CLOSE + "; COMMIT; BEGIN; " + TAKE_ONE);
        amend = namespace.sql(AMEND);
        amendAndCommit = namespace.sql(AMEND + "; COMMIT");
        setBackAndCommit = namespace.sql(AMEND + SET_BACK + "; COMMIT");
    }

    @Nullable
    Taken take(Connection connection, Bid bid) throws SQLException {
        int events = bid.events().size();
        return take(events == 0 ? takeForRelay : events == 1 ? takeOne : takeMany, connection, bid);
    }

    @Nullable
    Taken commitAndTake(Connection connection, Bid next) throws SQLException {
        try {
            return take(commitAndTakeOne, connection, next);
        } catch (SQLException e) {
            throw explained(e);
        }
    }

    void commit(Connection connection, Bid bid, Progress progress) throws SQLException {
        if (bid.foresaw(progress)) {
            end(closeAndCommit, connection, List.of());
        } else {
            end(progress.setbacks().isEmpty() ? amendAndCommit : setBackAndCommit, connection, changes(bid, progress));
        }
    }

    void settle(Connection connection, Bid bid, Progress progress) throws SQLException {
        if (bid.foresaw(progress)) {
            end(close, connection, List.of());
        } else {
            end(amend, connection, changes(bid, progress));
        }
    }

    private static @Nullable Taken take(Sql sql, Connection connection, Bid bid) throws SQLException {
        List<StoredEvent> events = bid.events();
        boolean alone = events.size() == 1;
        Optional<Taken> taken = sql.one(
                connection,
                row -> taken(row, PostgresSessions.sendsOnlyWhatItIsGiven(connection)),
                bid.lane().subscription(),
                bid.lane().firstBucket(),
                bid.stamp(),
                bid.position(),
                Math.toIntExact(bid.timeout().toMillis()),
                alone ? events.get(0).source() : Sql.texts(events, StoredEvent::source),
                alone ? events.get(0).id() : Sql.texts(events, StoredEvent::id));
        if (taken.isEmpty()) {
            connection.rollback();
        }
        return taken.orElse(null);
    }

    /** Above READ COMMITTED a take often fails, and in a chain that could not be told from a failed commit. */
    private static Optional<Taken> taken(ResultSet row, boolean driverCanChain) throws SQLException {
        Array fromOne = row.getArray(1);
        if (fromOne == null) {
            return Optional.empty();
        }
        BitSet claimedBefore = new BitSet();
        Sql.list(fromOne, Integer[].class).forEach(index -> claimedBefore.set(index - 1));
        return Optional.of(new Taken(claimedBefore, driverCanChain && row.getBoolean(2)));
    }

    private static List<@Nullable Object> changes(Bid bid, Progress progress) {
        List<@Nullable Object> parameters = new ArrayList<>(Arrays.<@Nullable Object>asList(
                bid.stamp() + 1,
                bid.lane().subscription(),
                bid.lane().firstBucket(),
                progress.position(),
                bid.lane().ordered(),
                Sql.longsOrNull(progress.park()),
                Sql.longsOrNull(progress.done()),
                Sql.longsOrNull(progress.unclaim())));
        List<Setback> setbacks = progress.setbacks();
        if (!setbacks.isEmpty()) {
            parameters.addAll(List.of(
                    bid.lane().subscription(),
                    Sql.texts(setbacks, Setback::event),
                    Sql.texts(setbacks, Setback::attempts),
                    Sql.texts(
                            setbacks,
                            each -> each.delay() == null ? null : each.delay().toMillis()),
                    Sql.texts(setbacks, Setback::outage),
                    Sql.texts(setbacks, Setback::error)));
        }
        return parameters;
    }

    private static void end(Sql last, Connection connection, List<@Nullable Object> parameters) throws SQLException {
        try {
            last.execute(connection, parameters.toArray());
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
