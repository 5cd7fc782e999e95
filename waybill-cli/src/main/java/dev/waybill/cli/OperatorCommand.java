package dev.waybill.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Operations;
import dev.waybill.WaybillException;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Tone;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A command that works on an installation. It has the options that say which, and {@code --json}. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public abstract class OperatorCommand implements Callable<Integer> {

    @Mixin
    protected DatabaseOptions database;

    @Mixin
    protected InstallationOptions installation;

    @Mixin
    protected Output out;

    /** It names nobody, unless the command {@link TakesTenant}. */
    protected final TenantOption tenant = new TenantOption();

    /** A small pool, which is open while {@link #run} runs. */
    protected DataSource pool;

    /** Refuses options that do not go together, before any connection is made. */
    protected void checkUsage() {}

    /** Whether a tenant without events is worth a remark. */
    protected boolean expectsKnownTenant() {
        return true;
    }

    /** Returns the exit status. An {@link IllegalArgumentException} counts as wrong usage. */
    protected abstract int run(Operations operations) throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        checkUsage();
        try (HikariDataSource connections = database.required().pool()) {
            pool = connections;
            Operations operations = tenant.narrow(installation.operations(connections));
            if (expectsKnownTenant()) {
                tenant.doubt(operations).ifPresent(out::note);
            }
            int status = run(operations);
            if (out.isBroken()) {
                throw CommandFailure.failed("Could not write to standard output.");
            }
            return status;
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(ErrorLine.of(e));
        } catch (WaybillException e) {
            if (e.getCause() instanceof SQLException cause && ConnectFailure.isForbidden(cause)) {
                throw CommandFailure.usage(ErrorLine.of(cause).replaceFirst("\\.?$", ".")
                        + " `waybill doctor` prints the grants that this role lacks.");
            }
            throw e;
        }
    }

    /** A command to suggest, which leads to the same installation and tenant as this one. */
    protected final String command(String words) {
        return commandForAll(words + TenantOption.asArgument(tenant.name()));
    }

    /** The same, for a command that takes no tenant. */
    protected final String commandForAll(String words) {
        return installation.command(words, database);
    }

    protected final void suggest(String purpose, String words) {
        out.line(Tone.QUIET.of(purpose + ": "), Tone.COMMAND.of(command(words)));
    }

    /** For a command that ends in an id or a key, which must not pass for an option. */
    protected final void suggest(String purpose, String words, String operand) {
        suggest(purpose, words, operand, null);
    }

    /** The same for an event's own tenant, if it has one, since another tenant may have that id or key too. */
    protected final void suggest(String purpose, String words, String operand, @Nullable String owner) {
        String whose = TenantOption.asArgument(owner == null ? tenant.name() : owner);
        String end = (operand.startsWith("-") ? " -- " : " ") + Escape.word(operand);
        out.line(Tone.QUIET.of(purpose + ": "), Tone.COMMAND.of(commandForAll(words + whose) + end));
    }
}
