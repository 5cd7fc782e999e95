package dev.waybill.internal.migration;

import dev.waybill.SetupException;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Inventory;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a database's schema with the one that this release needs. */
public final class Migrator {

    public static final int LATEST = 2;

    private static final Logger log = LoggerFactory.getLogger(Migrator.class);

    private final Store store;
    private final SchemaStore schema;
    private final Connections connections;

    public Migrator(Store store, Connections connections) {
        this.store = store;
        this.schema = store.schema();
        this.connections = connections;
    }

    public static String sql(Store store, int installed) {
        return store.schema().script(installed, LATEST);
    }

    /** Returns how many migrations this call applied. */
    public int apply() {
        Optional<String> misfit = misfit();
        if (misfit.isEmpty()) {
            return 0;
        }
        int applied;
        try (Session session = connections.open()) {
            applied = schema.migrate(session.connection(), LATEST);
        } catch (SQLException e) {
            if (store.classify(e) == Store.Fault.FORBIDDEN) {
                SetupMistake mistake =
                        notMigrated(misfit.get() + ", and this role may not migrate it (" + firstLine(e) + ")");
                mistake.initCause(e);
                throw mistake;
            }
            throw new WaybillException("The migration failed in " + schema.location() + ": " + firstLine(e), e);
        }
        validate();
        log.info("Waybill's {} is now complete, at version {}.", schema.location(), LATEST);
        return applied;
    }

    public void validate() {
        misfit().ifPresent(problem -> {
            throw notMigrated(problem);
        });
    }

    /** For operators, whose role may be one that only reads. */
    public void validateVersion() {
        int installed = installedVersion();
        if (installed < LATEST) {
            throw notMigrated(behind(installed));
        }
    }

    public String missingSql() {
        int installed = installedVersion();
        return sql(store, installed) + (installed == 0 ? "" : schema.repairScript(lost(installed)));
    }

    /** What a migration would mend. */
    private Optional<String> misfit() {
        int installed = installedVersion();
        if (installed < LATEST) {
            return Optional.of(behind(installed));
        }
        Inventory lost = lost(installed);
        return lost.isEmpty() ? Optional.empty() : Optional.of(incomplete(lost));
    }

    /** Throws unless a migration can bring it back. A newer release's routines are not this one's to create. */
    private Inventory lost(int installed) {
        Inventory lost;
        try (Session session = connections.open()) {
            lost = schema.lost(session.connection(), Math.min(installed, LATEST));
        } catch (SQLException e) {
            throw failure("check the schema", e);
        }
        if (lost.isEmpty()) {
            return lost;
        }
        if (!lost.tables().isEmpty() || schema.repairScript(lost).isEmpty()) {
            throw new SetupException(incomplete(lost) + ". Restore it from a backup of the whole schema.");
        }
        if (installed > LATEST) {
            throw new SetupException(
                    incomplete(lost) + ". Run `waybill migrate` of a release that knows version " + installed + ".");
        }
        return lost;
    }

    private String incomplete(Inventory lost) {
        List<String> names =
                Stream.concat(lost.tables().stream(), lost.routines().stream()).toList();
        return "Waybill's " + schema.location() + " has lost " + names.get(0)
                + (names.size() > 1 ? " and " + (names.size() - 1) + " more of its tables and routines" : "")
                + ", as after a partial dump";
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

    private static SetupMistake notMigrated(String problem) {
        return new SetupMistake(
                SetupMistake.Kind.NOT_MIGRATED,
                problem + ".",
                "Run `waybill migrate` as a role that may change the schema,"
                        + " or put the SQL from `waybill migrate --print` among your own migrations.");
    }
}
