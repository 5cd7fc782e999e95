package dev.waybill.cli.sealing;

import dev.waybill.schema.Keyring;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "add",
        description = "Adds a key, which nothing uses until it is promoted.",
        footer = {"%nExample:", "  waybill keys add --keyring keyring.json"})
final class AddKey extends FileCommand {

    @Option(names = "--index", description = "Add a key for the blind index, not for sealing.")
    private boolean index;

    @Override
    void run() {
        Keyring.Use use = index ? Keyring.Use.INDEX : Keyring.Use.SEALING;
        Keyring changed = Keyring.update(keyring.file(), keys -> keys.withNewKey(use));
        List<Keyring.Key> ofUse =
                changed.keys().stream().filter(key -> key.use() == use).toList();
        long id = ofUse.get(ofUse.size() - 1).id();
        KeyTable.show(out, changed, id);
        out.paragraph(
                "",
                "Back the file up, and roll it out to every node and consumer. Only then run `waybill keys promote "
                        + id + "`.");
    }
}
