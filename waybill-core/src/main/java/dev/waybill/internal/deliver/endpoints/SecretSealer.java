package dev.waybill.internal.deliver.endpoints;

import dev.waybill.SealException;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.endpoints.EndpointCredentials;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Seals the secrets of endpoints that were added without the keyring. It also moves the others to the node's primary key, so
 * that an older key can be retired. It does that only once for each primary key, or two nodes could undo each other for ever.
 */
final class SecretSealer {

    private static final Logger log = LoggerFactory.getLogger(SecretSealer.class);
    private static final int BATCH = 100;
    private static final Duration INTERVAL = Duration.ofMinutes(1);
    private static final Duration LOOK_AT_KEYRING = Duration.ofSeconds(1);

    private final Store store;
    private final Connections connections;
    private final Sealer keyring;
    private final Trouble trouble = new Trouble("seal the secrets of endpoints");
    private long primary = -1;
    private boolean moving;
    private long reached;
    private long dueAt;

    SecretSealer(Store store, Connections connections, Sealer keyring) {
        this.store = store;
        this.connections = connections;
        this.keyring = keyring;
    }

    long step() {
        long current =
                SealedValues.keyId(keyring.seal(new byte[0], new byte[0])).orElseThrow();
        if (current != primary) {
            primary = current;
            moving = true;
            reached = 0;
        } else if (System.nanoTime() - dueAt < 0) {
            return LOOK_AT_KEYRING.toNanos();
        }
        dueAt = System.nanoTime();
        try (Session session = connections.open(Connections.PATIENCE)) {
            reached = store.dialect().transaction(session.connection(), () -> sealSome(session.connection()));
            trouble.succeeded();
            if (reached > 0) {
                return 0;
            }
            moving = false;
        } catch (SQLException | RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                trouble.failed(e);
            }
        }
        dueAt = System.nanoTime() + INTERVAL.toNanos();
        return LOOK_AT_KEYRING.toNanos();
    }

    /** Returns the last id that it has looked at, or 0 at the end. */
    private long sealSome(Connection connection) throws SQLException {

        long last = 0;
        for (EndpointRow row : store.endpoints().lockToReseal(connection, moving ? primary : null, reached, BATCH)) {
            last = row.id();
            try {
                EndpointCredentials credentials = EndpointCredentials.open(row, keyring);
                store.endpoints().reseal(connection, row.id(), credentials.stored(row.id(), row.tenant(), keyring));
            } catch (SealException e) {
                log.warn("The secrets of the endpoint {} do not open with this node's keyring.", row.name());
            }
        }
        return last;
    }
}
