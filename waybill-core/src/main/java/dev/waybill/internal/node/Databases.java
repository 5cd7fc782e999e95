package dev.waybill.internal.node;

import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.PersonalData;
import dev.waybill.WaybillException;
import dev.waybill.internal.erasure.StoredPersonalData;
import dev.waybill.internal.jdbc.ConnectionSource;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.operations.StoredOperations;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.store.mysql.MySqlStore;
import dev.waybill.internal.store.postgres.PostgresStore;
import dev.waybill.internal.subjects.SubjectKeyStore;
import dev.waybill.spi.GlobalTransactions;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Chooses the store. Nothing else in the engine knows which databases there are. */
public final class Databases {

    private static final Logger log = LoggerFactory.getLogger(Databases.class);

    private Databases() {}

    public static Operations operations(DataSource dataSource, @Nullable String schema, @Nullable String prefix) {
        Connections connections = connections(dataSource);
        Store store = installed(connections, schema, prefix);
        return new StoredOperations(store, connections, () -> callToSurvey(store, connections), null);
    }

    public static PersonalData personalData(DataSource dataSource, @Nullable String schema, @Nullable String prefix) {
        Connections connections = connections(dataSource);
        Store store = installed(connections, schema, prefix);
        return new StoredPersonalData(store, connections, (keyStore, idle) -> {
            if (keyStore == null) {
                return SubjectKeyStore.beside(store, connections, idle);
            }
            Connections apart = connections(keyStore);
            return SubjectKeyStore.apart(store, idle, installed(apart, null, null), apart);
        });
    }

    public static Migrator migrator(DataSource dataSource, TableNames names) {
        Connections connections = connections(dataSource);
        return new Migrator(open(connections, names), connections);
    }

    public static Store offline(Migrations.Database database, TableNames names) {
        return switch (database) {
            case POSTGRESQL -> PostgresStore.of(names);
            case MYSQL -> MySqlStore.of(names);
        };
    }

    static Connections connections(DataSource dataSource, Settings settings) {
        return settings.transactionManager() instanceof GlobalTransactions jta
                ? Connections.unlimited(new ConnectionSource(dataSource, Databases::isAtWork, jta::suspend))
                : connections(dataSource);
    }

    private static Connections connections(DataSource dataSource) {
        return Connections.unlimited(new ConnectionSource(dataSource, Databases::isAtWork, () -> () -> {}));
    }

    static Store open(Connections connections, TableNames names) {
        try (Session session = connections.open()) {
            DatabaseMetaData server = session.connection().getMetaData();
            return switch (Product.recognise(server.getDatabaseProductName(), server.getDatabaseProductVersion())) {
                case POSTGRESQL -> PostgresStore.open(session.connection(), names);
                case MYSQL -> MySqlStore.open(session.connection(), names);
            };
        } catch (SQLException e) {
            throw new WaybillException("Could not connect to the database: " + e.getMessage(), e);
        }
    }

    private static boolean isAtWork(Connection connection) throws SQLException {
        DatabaseMetaData server = connection.getMetaData();
        return switch (Product.recognise(server.getDatabaseProductName(), server.getDatabaseProductVersion())) {
            case POSTGRESQL -> PostgresStore.isAtWork(connection);
            case MYSQL -> MySqlStore.isAtWork(connection);
        };
    }

    private static Store installed(Connections connections, @Nullable String schema, @Nullable String prefix) {
        TableNames names = schema == null ? TableNames.DEFAULT : TableNames.DEFAULT.inSchema(schema);
        Store store = open(connections, prefix == null ? names : names.withPrefix(prefix));
        new Migrator(store, connections).validateVersion();
        return store;
    }

    private static void callToSurvey(Store store, Connections connections) {
        if (store.sessions().carriesMessages()) {
            try (Session session = connections.open(Connections.PATIENCE)) {
                store.log().send(session.connection(), "survey operator");
            } catch (SQLException e) {
                log.debug("Could not wake the nodes, which will find the change at their next poll.", e);
            }
        }
    }
}
