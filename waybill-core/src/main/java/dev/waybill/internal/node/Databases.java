package dev.waybill.internal.node;

import dev.waybill.Migrations;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.store.mysql.MySqlStore;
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
            case MYSQL -> MySqlStore.of(names);
        };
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
}
