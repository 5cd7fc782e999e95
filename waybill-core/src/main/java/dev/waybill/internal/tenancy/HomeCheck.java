package dev.waybill.internal.tenancy;

import dev.waybill.internal.store.SchemaStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Refuses a connection that leads to another installation, as one from a routing data source may. Nothing that was written
 * there would be delivered. The server is asked once for each URL.
 *
 * <p>On MySQL a connection reaches every database of its server, and may be in one that has only the application's tables. If
 * that has an installation too, the event was meant for that one.
 */
public final class HomeCheck {

    /** What a database answers that Waybill has never been in. */
    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02");

    /** Another node may install Waybill there at any time. */
    private static final long EMPTY_FOR_NANOS = Duration.ofSeconds(1).toNanos();

    private final SchemaStore schema;
    private final String identity;
    private final Set<String> homeUrls = ConcurrentHashMap.newKeySet();
    private final String homeDatabase;

    /** When each other database was last found to have no installation. */
    private final Map<String, Long> foundEmpty = new ConcurrentHashMap<>();

    /** Commits. */
    public HomeCheck(SchemaStore schema, Connection home) throws SQLException {
        this.schema = schema;
        this.identity = schema.identity(home);
        this.homeDatabase = schema.databaseOf(home);
        home.commit();
        homeUrls.add(urlOf(home));
    }

    public String identity() {
        return identity;
    }

    public boolean leadsHome(Connection connection) throws SQLException {
        String url = urlOf(connection);
        if (!homeUrls.contains(url) && schema.identity(connection).equals(identity)) {
            homeUrls.add(url);
        }
        return homeUrls.contains(url) && !isInAnother(connection);
    }

    private boolean isInAnother(Connection connection) throws SQLException {
        String database = schema.databaseOf(connection);
        Long found = foundEmpty.get(database);
        if (database.equals(homeDatabase) || (found != null && System.nanoTime() - found < EMPTY_FOR_NANOS)) {
            return false;
        }
        boolean another = schema.isInAnother(connection);
        if (!another) {
            foundEmpty.put(database, System.nanoTime());
        }
        return another;
    }

    /** The verb says what the connection was for. */
    public void require(Connection connection, String verb) throws SQLException {
        try {
            if (leadsHome(connection)) {
                return;
            }
        } catch (SQLException e) {
            if (!NO_SUCH_TABLE.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
        }
        throw new IllegalStateException("Cannot " + verb + ": the connection leads to another database than the one"
                + " that this node has for the event's tenant. Enter that tenant before the transaction begins. If it"
                + " has a database of its own, that must be among the node's tenantDatabases().");
    }

    private static String urlOf(Connection connection) throws SQLException {
        return String.valueOf(connection.getMetaData().getURL());
    }
}
