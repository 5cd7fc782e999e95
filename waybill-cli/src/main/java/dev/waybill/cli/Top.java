package dev.waybill.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top of the command without its subcommands, which inherit how its help looks. */
@Command(
        name = "waybill",
        description = "Looks after Waybill, the transactional outbox, in a database.",
        versionProvider = Version.class,
        scope = ScopeType.INHERIT,
        abbreviateSynopsis = true,
        sortOptions = false,
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n")
@SuppressWarnings("UnusedVariable") // picocli acts on these options itself.
class Top implements Callable<Integer> {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 99,
            description = "Show this help.")
    private boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    private boolean version;

    @Override
    public Integer call() {
        throw CommandFailure.usage("Name a command. `waybill --help` lists them.");
    }
}
