package dev.waybill.cli.subscriptions;

import dev.waybill.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code waybill subscriptions}. */
@Command(
        name = "subscriptions",
        description = "Lists, pauses, resumes, renames and removes subscriptions.",
        subcommands = {
            SubscriptionsListCommand.class,
            PauseCommand.Pause.class,
            PauseCommand.Resume.class,
            RenameCommand.class,
            LanesCommand.class,
            NarrowCommand.class,
            DoubtCommand.class,
            RemoveCommand.class
        })
public final class SubscriptionsCommand extends CommandGroup {}
