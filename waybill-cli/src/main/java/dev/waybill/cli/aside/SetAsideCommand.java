package dev.waybill.cli.aside;

import dev.waybill.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code waybill set-aside}. */
@Command(
        name = "set-aside",
        description = "Deals with the messages that inboxes could not take.",
        subcommands = {AsideListCommand.class, AsideShowCommand.class, TakeInCommand.class, DiscardCommand.class})
public final class SetAsideCommand extends CommandGroup {}
