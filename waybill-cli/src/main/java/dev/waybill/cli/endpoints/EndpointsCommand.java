package dev.waybill.cli.endpoints;

import dev.waybill.Endpoint;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.CommandGroup;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import picocli.CommandLine.Command;

/** {@code waybill endpoints}. */
@Command(
        name = "endpoints",
        description = "Manages customers' webhook endpoints, and shows what they were sent.",
        subcommands = {
            EndpointListCommand.class,
            AddEndpointCommand.class,
            EndpointChanges.Change.class,
            EndpointChanges.RotateSecret.class,
            EndpointChanges.Disable.class,
            EndpointChanges.Enable.class,
            EndpointChanges.Remove.class,
            DeliveriesCommand.class,
            SendingCommands.Test.class,
            SendingCommands.Resend.class,
            SendingCommands.Recover.class
        })
public final class EndpointsCommand extends CommandGroup {

    /** Refuses an id that no endpoint has. */
    static Endpoint find(Operations operations, String id) {
        return operations
                .endpoints()
                .find(id)
                .orElseThrow(() -> CommandFailure.usage("There is no endpoint " + Escape.word(id) + "."));
    }

    static String state(Endpoint endpoint) {
        Instant failingSince = endpoint.failingSince();
        if (endpoint.disabledReason() != null) {
            return "Disabled: " + endpoint.disabledReason();
        }
        return failingSince == null ? "Enabled" : "Failing since " + Words.time(failingSince);
    }
}
