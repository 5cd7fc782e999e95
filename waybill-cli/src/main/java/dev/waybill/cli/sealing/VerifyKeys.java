package dev.waybill.cli.sealing;

import dev.waybill.PersonalData;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Words;
import dev.waybill.schema.Keyring;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        description = "Proves that a keyring, such as a backup copy, opens every sealed value in the database.",
        footer = {"%nExample:", "  waybill keys verify --keyring /mnt/backup/keyring.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class VerifyKeys extends DataCommand {

    @Mixin
    private KeyringOption keyring;

    @Override
    int run(PersonalData data) {
        Keyring keys = keyring.load();
        PersonalData.Verification result = out.during("Opening the stored values", () -> data.verify(keys));
        out.json(result);
        result.problems().forEach(problem -> out.paragraph("", problem));
        if (result.failed() > 0) {
            out.paragraph(
                    "",
                    "This keyring is not enough: " + Words.number(result.opened()) + " opened, and "
                            + Words.number(result.failed()) + " did not.");
            return ExitStatus.FAILED;
        }
        out.paragraph(
                "",
                result.opened() == 0
                        ? "The database holds no sealed value, so this proves nothing yet."
                        : "This keyring opens all that is stored: " + Words.count(result.opened(), "value") + ".");
        return ExitStatus.DONE;
    }
}
