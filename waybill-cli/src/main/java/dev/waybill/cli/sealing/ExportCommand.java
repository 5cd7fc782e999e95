package dev.waybill.cli.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Answers a person's request for access. */
@Command(
        name = "export",
        description = {
            "Prints all that Waybill stores about one subject as JSON, with their sensitive values opened.",
            "Other people's sensitive values are left out."
        },
        footer = {"%nExample:", "  waybill export --subject customer-42 --keyring keyring.json > customer-42.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ExportCommand extends DataCommand implements TakesTenant {

    @Option(names = "--subject", paramLabel = "ID", required = true, description = FieldValue.SUBJECT_HELP)
    private String subject;

    @Mixin
    private KeyringOption keyring;

    @Override
    int run(PersonalData data) {
        Person person = tenant.narrow(FieldValue.subject(subject, keyring, out.terminal()));
        String json = out.during("Looking for the events", () -> data.export(person));
        // JSON allows some characters that a terminal obeys. Their escapes are JSON's own.
        out.bytes((Escape.text(json) + "\n").getBytes(UTF_8));
        return ExitStatus.DONE;
    }
}
