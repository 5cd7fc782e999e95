package dev.waybill.cdc;

import dev.waybill.SetupException;
import dev.waybill.spi.ChangeFeed;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * Follows the WAL through a temporary slot, which the server drops with the connection.
 *
 * <p>It speaks the replication protocol over the driver's COPY API. The driver's own stream swallows read timeouts and
 * hides heartbeats, so that a dead server could not be told from an idle one without polling the stream. Here the thread
 * blocks in one read. The server pings at half of {@code wal_sender_timeout}, so a read that times out means that it is
 * gone.
 */
final class WalFollower implements ChangeFeed.Follower {

    private static final String LOCK_TIMEOUT = "55P03";
    private static final int STATUS_BYTES = 34;

    private final WalSource source;
    private final ChangeFeed.Tables tables;
    private final Pace pace;
    private final Plug plug = new Plug();

    WalFollower(WalSource source, ChangeFeed.Tables tables) {
        this.source = source;
        this.tables = tables;
        this.pace = source.pace();
    }

    @Override
    public void follow(ChangeFeed.Signals signals) throws SQLException, IOException {
        WalSettings settings;
        try (Connection connection = plug.hold(source.connect())) {
            settings = WalSettings.read(connection);
            List<String> problems = new ArrayList<>(settings.problems());
            settings.roomProblem().ifPresent(problems::add);
            requireNone(problems);
            new Publication(connection, tables).ensure();
        }
        Connection connection = plug.hold(source.connectForStream(settings.role()));
        try {
            CopyDual stream = open(connection);
            settings.warning().ifPresent(signals::warn);
            signals.live();
            read(stream, new WalDecoder(tables, settings.nextTransaction(), signals));
        } finally {
            // A polite end would wait for a server that may be silent.
            plug.pull();
        }
    }

    @Override
    public void close() {
        plug.pull();
    }

    /** Nothing comes between the slot and its stream: only a stream is under the server's timeout. */
    private CopyDual open(Connection connection) throws SQLException {
        String slot = "waybill_" + UUID.randomUUID().toString().replace("-", "");
        Sql.execute(
                connection,
                "SET statement_timeout = 0; SET lock_timeout = %d; SET wal_sender_timeout = %d"
                        .formatted(pace.slotWait().toMillis(), pace.silenceMillis()));
        connection.setNetworkTimeout(
                Runnable::run, (int) pace.slotWait().plus(Pace.PATIENCE).toMillis());
        try {
            Sql.execute(
                    connection, "CREATE_REPLICATION_SLOT " + slot + " TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT");
        } catch (SQLException e) {
            if (LOCK_TIMEOUT.equals(e.getSQLState())) {
                throw new SetupException(
                        "A replication slot cannot be made until every open transaction that has written has ended. Look"
                                + " in pg_stat_activity for an old backend_xid, and in pg_prepared_xacts.",
                        e);
            }
            throw e;
        }
        CopyDual stream = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT " + slot + " LOGICAL 0/0 (proto_version '1', \"binary\" 'true',"
                        + " publication_names '" + Publication.name(tables) + "')");
        connection.setNetworkTimeout(Runnable::run, pace.silenceMillis());
        return stream;
    }

    private void read(CopyDual stream, WalDecoder decoder) throws SQLException, IOException {
        long advancedAt = System.nanoTime();
        long answeredAt = advancedAt;
        for (byte[] message = stream.readFromCopy(); message != null; message = stream.readFromCopy()) {
            boolean pinged = decoder.read(message);
            long now = System.nanoTime();
            if (now - advancedAt > pace.advance().toNanos()) {
                advance(stream, decoder);
                advancedAt = System.nanoTime();
            }
            // A ping may be stuck behind much data.
            if (pinged || now - answeredAt > pace.silence().toNanos() / 2) {
                sendStatus(stream, decoder.position(), 0);
                answeredAt = now;
            }
        }
    }

    /**
     * Frees the WAL that has been read, whichever database wrote it. The server takes a flush position as a standby's
     * confirmation too, so one is sent only just after a look at the settings, and is withdrawn at once.
     */
    private void advance(CopyDual stream, WalDecoder decoder) throws SQLException {
        try (Connection connection = source.connect()) {
            WalSettings settings = WalSettings.read(connection);
            requireNone(settings.problems());
            decoder.near(settings.nextTransaction());
        }
        sendStatus(stream, decoder.position(), decoder.position());
        sendStatus(stream, decoder.position(), 0);
    }

    private static void sendStatus(CopyDual stream, long written, long flushed) throws SQLException {
        // The rest stays zero: nothing applied, no clock, no reply wanted.
        ByteBuffer status = ByteBuffer.allocate(STATUS_BYTES)
                .put((byte) 'r')
                .putLong(written)
                .putLong(flushed);
        stream.writeToCopy(status.array(), 0, STATUS_BYTES);
        stream.flushCopy();
    }

    private static void requireNone(List<String> problems) {
        if (!problems.isEmpty()) {
            throw new SetupException(String.join(" ", problems));
        }
    }
}
