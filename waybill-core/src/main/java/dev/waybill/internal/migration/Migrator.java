package dev.waybill.internal.migration;

import dev.waybill.SetupException;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.Store;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a database's schema with the one that this release needs. */
public final class Migrator {

    public static final int LATEST = 2;

    private static final Logger log = LoggerFactory.getLogger(Migrator.class);
    private static final String HOW_TO_MIGRATE = "Run `waybill migrate` as a role that may change the schema,"
            + " or put the SQL from `waybill migrate --print` among your own migrations.";

    private final Store store;
    private final SchemaStore schema;
    private final Connections connections;

    public Migrator(Store store, Connections connections) {
        this.store = store;
        this.schema = store.schema();
        this.connections = connections;
    }

    public static String sql(Store store, int installed) {
        return IntStream.rangeClosed(installed + 1, LATEST)
                .mapToObj(store.schema()::script)
                .collect(Collectors.joining("\n"));
    }

    /** Returns how many migrations this call applied. */
    public int apply() {
        int installed = installedVersion();
        int applied = 0;
        for (int version = installed + 1; version <= LATEST; version++) {
            try (Session session = connections.open()) {
                if (schema.migrate(session.connection(), version)) {
                    log.info("Applied Waybill's migration {} in {}.", version, schema.location());
                    applied++;
                }
            } catch (SQLException e) {
                if (store.classify(e) == Store.Fault.FORBIDDEN) {
                    throw new SetupException(
                            behind(version - 1) + ", and this role may not migrate it (" + firstLine(e) + "). "
                                    + HOW_TO_MIGRATE,
                            e);
                }
                throw new WaybillException(
                        "Migration " + version + " failed in " + schema.location() + ": " + firstLine(e), e);
            }
        }
        return applied;
    }

    public void validate() {
        int installed = installedVersion();
        if (installed < LATEST) {
            throw new SetupException(behind(installed) + ". " + HOW_TO_MIGRATE);
        }
    }

    public String missingSql() {
        return sql(store, installedVersion());
    }

    /** A newer schema is fine while it says so, which is what lets old nodes run during an upgrade. */
    private int installedVersion() {
        SchemaStore.Version version;
        try (Session session = connections.open()) {
            version = schema.version(session.connection());
        } catch (SQLException e) {
            throw failure("read the schema's version", e);
        }
        if (version.oldestCode() > LATEST) {
            throw new SetupException("Waybill's " + schema.location() + " is at version " + version.installed()
                    + ", which is newer than this release can use: it knows version " + LATEST
                    + ". Upgrade Waybill to a release that knows version " + version.oldestCode() + ".");
        }
        return version.installed();
    }

    /** Explains an error met while starting. The task completes the sentence "Could not ...". */
    public WaybillException failure(String task, SQLException error) {
        String message = "Could not " + task + " in " + schema.location() + ": " + firstLine(error);
        return store.classify(error) == Store.Fault.FORBIDDEN
                ? new SetupException(message + ". Grant this role " + schema.neededGrants() + ".", error)
                : new WaybillException(message, error);
    }

    private String behind(int installed) {
        return installed == 0
                ? "Waybill is not installed in " + schema.location()
                : "Waybill's " + schema.location() + " is at version " + installed + ", older than the version "
                        + LATEST + " that this release needs";
    }

    private static String firstLine(SQLException error) {
        return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    }
}
