package dev.waybill.cli.sealing;

import dev.waybill.PersonalData;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Confirmation;
import dev.waybill.cli.output.Words;
import dev.waybill.schema.Keyring;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "retire",
        description = "Removes a key, unless something in the database still needs it.",
        footer = {"%nExample:", "  waybill keys retire 482913306 --keyring keyring.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RetireKey extends DataCommand {

    @Parameters(paramLabel = "ID", description = "The key, as `waybill keys list` shows it.")
    private long id;

    @Mixin
    private KeyringOption keyring;

    @Mixin
    private Confirmation confirmation;

    @Override
    int run(PersonalData data) {
        Path file = keyring.file();
        // Before the long search, this refuses a key that is unknown or primary.
        Keyring unused = Keyring.fromFile(file).without(id);
        long uses = out.during("Looking for values under the key " + id, () -> data.usesOfKey(id));
        if (uses > 0) {
            throw CommandFailure.failed("The key " + id + " stays: the database has " + Words.count(uses, "record")
                    + " under it. Try again once they are pruned or erased, and `waybill keys rewrap` has moved the"
                    + " subjects' keys.");
        }
        confirmation.require("Nothing in this database needs the key " + id + ". Other databases, brokers, backups and"
                + " your own tables were not looked at, and a node that has an older keyring may still write with it."
                + " This removes it from " + file + ".");
        KeyTable.show(out, Keyring.update(file, keys -> keys.without(id)), id);
        return ExitStatus.DONE;
    }
}
