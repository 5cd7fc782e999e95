package dev.waybill.cli.events;

import dev.waybill.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code waybill events}. */
@Command(
        name = "events",
        description = "Lists, finds, shows and follows the events in the log.",
        subcommands = {ListCommand.class, FindCommand.class, ShowCommand.class, TailCommand.class})
public final class EventsCommand extends CommandGroup {}
