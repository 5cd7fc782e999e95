package dev.waybill.cli.sealing;

import dev.waybill.PersonalData;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.output.Confirmation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Makes the database forget a type's sensitive fields. */
@Command(
        name = "unmark",
        description = {
            "Makes the database forget which fields of an event type are sensitive.",
            "Take the marks out of the code first. Those that remain come back when a node starts."
        },
        footer = {"%nExample:", "  waybill unmark invoice.issued --reason 'The city is not personal'"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class UnmarkCommand extends DataCommand {

    @Parameters(paramLabel = "TYPE", description = "The event type.")
    private String type;

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why, for the record.")
    private String reason;

    @Mixin
    private Confirmation confirmation;

    @Override
    int run(PersonalData data) {
        confirmation.require(
                "After this, SQL and nodes without the schema can store " + type + " events in the clear.");
        data.unmark(type, reason);
        out.answer(Json.object("unmarked", type), "The database no longer knows " + type + " as sealed.");
        return ExitStatus.DONE;
    }
}
