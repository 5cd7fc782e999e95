package dev.waybill.cli.sealing;

import dev.waybill.PersonalData;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.output.Words;
import dev.waybill.schema.Keyring;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rewrap",
        description = "Moves all subjects' keys to the keyring's primary keys, so that the old ones can be retired.",
        footer = {"%nExample:", "  waybill keys rewrap --keyring keyring.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RewrapKeys extends DataCommand {

    @Mixin
    private KeyringOption keyring;

    @Override
    int run(PersonalData data) {
        Keyring keys = keyring.load();
        long moved = out.during("Moving the subjects' keys", () -> data.rewrap(keys));
        out.answer(
                Json.object("rewrapped", moved),
                "Moved " + Words.count(moved, "key") + ". All subjects' keys are now under the primary keys.");
        return ExitStatus.DONE;
    }
}
