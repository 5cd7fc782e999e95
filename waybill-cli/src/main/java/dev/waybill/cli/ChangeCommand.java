package dev.waybill.cli;

import dev.waybill.Operations;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command whose changes go on record under a name. */
public abstract class ChangeCommand extends OperatorCommand {

    @Option(
            names = "--as",
            paramLabel = "NAME",
            order = 72,
            description = "Who goes on record. The default is your login, also under sudo.")
    private @Nullable String actor;

    /** Returns the exit status. */
    protected abstract int change(Operations operations) throws IOException, InterruptedException;

    @Override
    protected final int run(Operations operations) throws IOException, InterruptedException {
        return change(operations.as(actor()));
    }

    protected final String actor() {
        String sudoer = database.environment().getOrDefault("SUDO_USER", "");
        return Objects.requireNonNullElse(actor, sudoer.isBlank() ? System.getProperty("user.name") : sudoer);
    }
}
