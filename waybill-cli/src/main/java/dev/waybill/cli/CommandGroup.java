package dev.waybill.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that only has subcommands. */
@SuppressWarnings("NullAway.Init") // picocli fills the field.
public abstract class CommandGroup implements Callable<Integer> {

    @Spec
    private CommandSpec spec;

    @Override
    public final Integer call() {
        throw CommandFailure.usage("Name a command: "
                + String.join(", ", spec.subcommands().keySet()) + ". See `" + spec.qualifiedName() + " --help`.");
    }
}
