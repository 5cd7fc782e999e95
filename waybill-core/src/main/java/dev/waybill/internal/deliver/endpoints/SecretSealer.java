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
 * Seals the secrets of endpoints that were added without the keyring. After the node's start it also moves the others to its
 * primary key, so that an older key can be retired. It does that only once, or two nodes could undo each other for ever.
 */
final class SecretSealer {

    private static final Logger log = LoggerFactory.getLogger(SecretSealer.class);
    private static final int BATCH = 100;
    private static final Duration INTERVAL = Duration.ofMinutes(1);

    private final Store store;
    private final Connections connections;
    private final Sealer keyring;
    private final Trouble trouble = new Trouble("seal the secrets of endpoints");
    private boolean firstPass = true;
    private long reached;

    SecretSealer(Store store, Connections connections, Sealer keyring) {
        this.store = store;
        this.connections = connections;
        this.keyring = keyring;
    }

    long step() {
        try (Session session = connections.open(Connections.PATIENCE)) {
            reached = store.dialect().transaction(session.connection(), () -> sealSome(session.connection()));
            trouble.succeeded();
            if (reached > 0) {
                return 0;
            }
            firstPass = false;
        } catch (SQLException | RuntimeException e) {
            if (!Thread.currentThread().isInterrupted()) {
                trouble.failed(e);
            }
        }
        return INTERVAL.toNanos();
    }

    /** Returns the last id that it has looked at, or 0 at the end. */
    private long sealSome(Connection connection) throws SQLException {
        Long primary = firstPass
                ? SealedValues.keyId(keyring.seal(new byte[0], new byte[0])).orElseThrow()
                : null;
        long last = 0;
        for (EndpointRow row : store.endpoints().lockToReseal(connection, primary, reached, BATCH)) {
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
