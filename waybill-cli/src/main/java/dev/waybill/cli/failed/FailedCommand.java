package dev.waybill.cli.failed;

import dev.waybill.cli.CommandGroup;
import picocli.CommandLine.Command;

/** {@code waybill failed}. */
@Command(
        name = "failed",
        description = "Lists, shows, retries and skips FAILED events.",
        subcommands = {FailedListCommand.class, FailedShowCommand.class, RetryCommand.class, SkipCommand.class})
public final class FailedCommand extends CommandGroup {}
