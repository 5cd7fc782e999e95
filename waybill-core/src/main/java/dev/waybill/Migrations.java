package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.node.Databases;
import dev.waybill.internal.store.TableNames;
import javax.sql.DataSource;

/** Creates, checks or prints Waybill's tables and functions without starting a node. It is immutable. */
public final class Migrations {

    private final TableNames names;

    private Migrations(TableNames names) {
        this.names = names;
    }

    /** For the default schema and prefix, as {@link WaybillBuilder} has them. */
    public static Migrations defaults() {
        return new Migrations(TableNames.DEFAULT);
    }

    public Migrations inSchema(String schema) {
        return new Migrations(names.inSchema(schema));
    }

    public Migrations withPrefix(String prefix) {
        return new Migrations(names.withPrefix(prefix));
    }

    /** The schema version that this release installs. */
    public static int latestVersion() {
        return Migrator.LATEST;
    }

    /** Applies the migrations that are missing, under a lock, and returns how many there were. On MySQL it also creates lost procedures again. */
    public int apply(DataSource dataSource) {
        return Databases.migrator(required("dataSource", dataSource), names).apply();
    }

    /** Throws a {@link SetupException} that says what to run, unless this release can work on the schema as it is. */
    public void validate(DataSource dataSource) {
        Databases.migrator(required("dataSource", dataSource), names).validate();
    }

    /** The SQL that this database is missing. It is empty if nothing is. */
    public String missingSql(DataSource dataSource) {
        return Databases.migrator(required("dataSource", dataSource), names).missingSql();
    }

    /**
     * The SQL from a schema version to the latest, made without a connection. On PostgreSQL the schema is {@code
     * public} unless one was given; on MySQL it is the database in which the SQL is run.
     *
     * @param installedVersion the version to start from, or 0 for a first installation
     */
    public String sql(Database database, int installedVersion) {
        between("installedVersion", installedVersion, 0, latestVersion());
        return Migrator.sql(Databases.offline(required("database", database), names), installedVersion);
    }

    /** The kinds of database that there are migrations for. */
    public enum Database {
        POSTGRESQL,
        /** MySQL and MariaDB. */
        MYSQL
    }
}
