package dev.waybill.cli.aside;

import dev.waybill.IncomingMessage;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Payloads;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.sealing.KeyringOption;
import dev.waybill.internal.fields.Credentials;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Shows a message as it came, and why it was set aside.",
        footer = {
            "%nExamples:",
            "  waybill set-aside show 7",
            "  waybill set-aside show 7 --payload > message.json",
            "  waybill set-aside show 7 --open --keyring keyring.json"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class AsideShowCommand extends OperatorCommand implements TakesTenant {

    @Parameters(paramLabel = "ID", description = "The message, as `set-aside list` numbers it.")
    private long id;

    @Option(names = "--payload", description = "Print only the body. Into a file or a pipe it goes byte for byte.")
    private boolean payloadOnly;

    @Option(
            names = "--open",
            description = "If the body is kept sealed, open it with the keyring and show it in the clear.")
    private boolean open;

    @Mixin
    private KeyringOption keyring;

    @Override
    protected void checkUsage() {
        if (payloadOnly && out.isJson()) {
            throw CommandFailure.usage("Give --payload or --json, not both.");
        }
    }

    @Override
    protected int run(Operations operations) {
        SetAside found = Messages.one(operations, id);
        IncomingMessage message = (open
                        ? operations.openSetAsideMessage(id, keyring.load())
                        : operations.setAsideMessage(id))
                .orElseThrow(() -> Messages.gone(id));
        if (found.sealed() && !open) {
            out.note(
                    "Its body is kept sealed, because its type has sensitive fields, or cannot be read and so may have."
                            + " To read it, add --open and --keyring FILE.");
        }
        if (found.cut()) {
            out.note("The message was too large to keep whole, so this is only a part of it.");
        }
        if (payloadOnly) {
            Payloads.write(out, message.body());
            return ExitStatus.DONE;
        }
        Map<String, String> headers = Credentials.hidden(message.headers());
        Map<String, @Nullable Object> json = Json.with(
                found, "attributes", message.attributes(), "headers", headers, "contentType", message.contentType());
        Payloads.addTo(json, message.body());
        out.json(json);

        out.paragraph(Tone.WARY.of("Reason     "), found.reason());
        Table table = new Table("", "")
                .row(Tone.QUIET.of("Inbox    "), Escape.name(found.inbox()))
                .row(Tone.QUIET.of("Received"), Words.moment(found.receivedAt(), operations.now()));
        if (found.tenant() != null) {
            table.row(Tone.QUIET.of("Tenant"), found.tenant());
        }
        if (!Messages.queue(found).isEmpty()) {
            table.row(Tone.QUIET.of("Queue"), Messages.queue(found));
        }
        message.attributes().forEach((name, value) -> table.row(Tone.QUIET.of("Attribute"), name + ": " + value));
        headers.forEach((name, value) -> table.row(Tone.QUIET.of("Header"), name + ": " + value));
        table.row(
                Tone.QUIET.of("Body"),
                Objects.requireNonNullElse(message.contentType(), "no content type") + ", "
                        + Words.bytes(found.bodyBytes()));
        out.table(table);
        Payloads.show(out, message.body());
        out.line();
        if (found.behind() != 0) {
            suggest("What it waits for", "set-aside show " + found.behind());
        } else if (!found.cut()) {
            suggest("Read it again", "set-aside take-in " + id);
        }
        suggest("To give it up", "set-aside discard " + id + " --reason WHY");
        return ExitStatus.DONE;
    }
}
