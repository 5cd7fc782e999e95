package dev.waybill.cli;

import dev.waybill.cli.aside.SetAsideCommand;
import dev.waybill.cli.dashboard.DashboardCommand;
import dev.waybill.cli.doctor.DoctorCommand;
import dev.waybill.cli.endpoints.EndpointsCommand;
import dev.waybill.cli.events.EventsCommand;
import dev.waybill.cli.events.PublishCommand;
import dev.waybill.cli.events.TraceCommand;
import dev.waybill.cli.failed.FailedCommand;
import dev.waybill.cli.relay.RelayCommand;
import dev.waybill.cli.schedules.SchedulesCommand;
import dev.waybill.cli.sealing.EraseCommand;
import dev.waybill.cli.sealing.ExportCommand;
import dev.waybill.cli.sealing.KeysCommand;
import dev.waybill.cli.sealing.UnmarkCommand;
import dev.waybill.cli.status.ActionsCommand;
import dev.waybill.cli.status.StatusCommand;
import dev.waybill.cli.subscriptions.ReplayCommand;
import dev.waybill.cli.subscriptions.SubscriptionsCommand;
import dev.waybill.cli.tenants.TenantsCommand;
import dev.waybill.cli.upkeep.PruneCommand;
import dev.waybill.cli.upkeep.RetentionCommand;
import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The command, with its subcommands in the order of its help. */
@Command(
        subcommands = {
            StatusCommand.class,
            DoctorCommand.class,
            TraceCommand.class,
            EventsCommand.class,
            FailedCommand.class,
            SetAsideCommand.class,
            SubscriptionsCommand.class,
            SchedulesCommand.class,
            TenantsCommand.class,
            EndpointsCommand.class,
            ReplayCommand.class,
            PublishCommand.class,
            PruneCommand.class,
            RetentionCommand.class,
            ActionsCommand.class,
            DashboardCommand.class,
            RelayCommand.class,
            MigrateCommand.class,
            KeysCommand.class,
            EraseCommand.class,
            ExportCommand.class,
            UnmarkCommand.class,
            CompletionCommand.class
        })
public final class Main extends Top {

    /** Lines for the list of commands, from a launcher that has some of its own. */
    private static final String LAUNCHER_COMMANDS = "waybill.launcherCommands";

    private static final String FOOTER = """

            Begin with:
              export WAYBILL_URL=postgres://USER@HOST/NAME WAYBILL_PASSWORD=...
              waybill status

            Exit status: 0 done, 1 failed or needs a person, 2 wrong usage or setup.""";

    public static void main(String[] arguments) {
        if (areGarbled(arguments)) {
            System.err.println("waybill: An argument has letters that this locale cannot pass on. Set LC_ALL=C.UTF-8.");
            System.exit(ExitStatus.USAGE);
        }
        CommandLine command = Cli.commandLine(forArguments(arguments), System.getenv());
        String footer = System.getProperty(LAUNCHER_COMMANDS, "") + "\n" + FOOTER;
        command.getCommandSpec()
                .usageMessage()
                .footer(footer.replaceFirst("^\n", "").lines().toArray(String[]::new));
        System.exit(Cli.execute(command, arguments));
    }

    /** Reading every subcommand's options takes longer than most of them take to run. */
    static Object forArguments(String... arguments) {
        for (Class<?> type : Main.class.getAnnotation(Command.class).subcommands()) {
            if (arguments.length > 0 && type.getAnnotation(Command.class).name().equals(arguments[0])) {
                return new Cli.Branch(new Top(), type);
            }
        }
        return new Main();
    }

    /** A key that was read wrongly would be searched for, or published, as another key. */
    private static boolean areGarbled(String[] arguments) {
        return !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))
                && Arrays.stream(arguments).anyMatch(argument -> argument.indexOf('\uFFFD') >= 0);
    }
}
