package dev.waybill.internal.node;

import dev.waybill.Migrations;
import dev.waybill.SetupException;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.store.postgres.PostgresStore;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import javax.sql.DataSource;

/** Chooses the store. Nothing else in the engine knows which databases there are. */
public final class Databases {

    private Databases() {}

    public static Migrator migrator(DataSource dataSource, TableNames names) {
        Connections connections = Connections.unlimited(dataSource);
        return new Migrator(open(connections, names), connections);
    }

    public static Store offline(Migrations.Database database, TableNames names) {
        return switch (database) {
            case POSTGRESQL -> PostgresStore.of(names);
        };
    }

    static Store open(Connections connections, TableNames names) {
        try (Session session = connections.open()) {
            DatabaseMetaData server = session.connection().getMetaData();
            if (!server.getDatabaseProductName().equals("PostgreSQL")
                    || server.getDatabaseMajorVersion() < PostgresStore.OLDEST_VERSION) {
                throw new SetupException("The database is " + server.getDatabaseProductName() + " "
                        + server.getDatabaseProductVersion() + ". Waybill needs PostgreSQL "
                        + PostgresStore.OLDEST_VERSION + " or later.");
            }
            return PostgresStore.open(session.connection(), names);
        } catch (SQLException e) {
            throw new WaybillException("Could not connect to the database: " + e.getMessage(), e);
        }
    }
}
