package dev.waybill.cli.sealing;

import dev.waybill.schema.Keyring;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "promote",
        description = "Makes a key the one that new values use. Every node must have it already.",
        footer = {"%nExample:", "  waybill keys promote 482913306 --keyring keyring.json"})
final class PromoteKey extends FileCommand {

    @Parameters(paramLabel = "ID", description = "The key, as `waybill keys list` shows it.")
    private long id;

    @Override
    void run() {
        KeyTable.show(out, Keyring.update(keyring.file(), keys -> keys.withPrimary(id)), id);
        out.paragraph(
                "", "Each node uses it once it has this file. Then run `waybill keys rewrap` if there are subjects.");
    }
}
