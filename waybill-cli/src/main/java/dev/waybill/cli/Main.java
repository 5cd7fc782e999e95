package dev.waybill.cli;

import dev.waybill.cli.relay.RelayCommand;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The top of the command. */
@Command(
        name = "waybill",
        description = "Looks after Waybill, the transactional outbox, in a database.",
        mixinStandardHelpOptions = true,
        versionProvider = Version.class,
        scope = ScopeType.INHERIT,
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {MigrateCommand.class, RelayCommand.class})
public final class Main implements Callable<Integer> {

    /** Lines for the list of commands, from a launcher that has some of its own. */
    private static final String LAUNCHER_COMMANDS = "waybill.launcherCommands";

    public static void main(String[] arguments) {
        CommandLine command = Cli.commandLine(new Main(), System.getenv());
        String more = System.getProperty(LAUNCHER_COMMANDS);
        if (more != null) {
            command.getCommandSpec().usageMessage().footer(more.lines().toArray(String[]::new));
        }
        System.exit(Cli.execute(command, arguments));
    }

    @Override
    public Integer call() {
        throw CommandFailure.usage("Name a command. `waybill --help` lists them.");
    }
}
