package dev.waybill.internal.jdbc;

import dev.waybill.internal.store.SessionSettings;
import dev.waybill.internal.store.Sessions.SqlWork;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What users' code has changed in a lent connection that would outlast its transaction. Each earlier value is read just
 * before its first change, so code that changes nothing costs no round trip.
 */
public final class SessionChanges {

    private static final Logger log = LoggerFactory.getLogger(SessionChanges.class);

    private final Connection connection;
    private final SessionSettings settings;
    private final Map<String, SqlWork> undoBySetter = new LinkedHashMap<>();
    private volatile boolean changed;
    private boolean undone;

    public SessionChanges(Connection connection, SessionSettings settings) {
        this.connection = connection;
        this.settings = settings;
    }

    public boolean any() {
        return changed;
    }

    /** The last thing before the transaction's end, for a connection that may be another's straight after it. */
    public void undoInTransaction() throws SQLException {
        if (changed) {
            settings.restoreInTransaction();
        }
    }

    /** After the commit or the rollback. A connection that cannot be put back is cut, so that its pool replaces it. */
    public void undoAfterEnd() {
        if (!changed || undone) {
            return;
        }
        undone = true;
        try {
            if (connection.isClosed()) {
                return;
            }
            for (SqlWork undo : undoBySetter.values()) {
                undo.run(connection);
            }
            if (settings.restoreAfterEnd()) {
                return;
            }
            log.debug("Discarding a connection, because a setting's earlier value is not known.");
        } catch (SQLException | RuntimeException e) {
            log.debug("Discarding a connection whose settings could not be put back.", e);
        }
        Session.abort(connection);
    }

    void beforeSql(String sql) throws SQLException {
        if (settings.saveFor(sql)) {
            changed = true;
        }
    }

    /** Returns what would undo a call of this method of Connection, unless the store does that or it changes nothing. */
    @Nullable
    SqlWork beforeCall(String method) throws SQLException {
        return switch (method) {
            case "setSchema", "setCatalog" -> {
                settings.saveSchema();
                changed = true;
                yield null;
            }
            case "setReadOnly" -> {
                boolean earlier = connection.isReadOnly();
                yield on -> on.setReadOnly(earlier);
            }
            case "setTransactionIsolation" -> {
                int earlier = connection.getTransactionIsolation();
                yield on -> on.setTransactionIsolation(earlier);
            }
            case "setHoldability" -> {
                int earlier = connection.getHoldability();
                yield on -> on.setHoldability(earlier);
            }
            case "setNetworkTimeout" -> {
                int earlier = connection.getNetworkTimeout();
                yield on -> on.setNetworkTimeout(Runnable::run, earlier);
            }
            case "setTypeMap" -> {
                Map<String, Class<?>> earlier = new HashMap<>(connection.getTypeMap());
                yield on -> on.setTypeMap(earlier);
            }
            case "setClientInfo" -> {
                Properties earlier = new Properties();
                earlier.putAll(connection.getClientInfo());
                yield on -> {
                    // MariaDB's driver adds what it is given to what it has.
                    on.getClientInfo().keySet().retainAll(earlier.keySet());
                    on.setClientInfo(earlier);
                };
            }
            default -> null;
        };
    }

    /** A setter has succeeded. One that the driver refuses needs no undoing, which it would refuse too. */
    void called(String setter, SqlWork undo) {
        undoBySetter.putIfAbsent(setter, undo);
        changed = true;
    }
}
