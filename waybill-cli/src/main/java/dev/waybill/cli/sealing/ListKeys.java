package dev.waybill.cli.sealing;

import picocli.CommandLine.Command;

@Command(
        name = "list",
        description = "Lists the keys, without their secrets.",
        footer = {"%nExample:", "  waybill keys list --keyring keyring.json"})
final class ListKeys extends FileCommand {

    @Override
    void run() {
        KeyTable.show(out, keyring.load(), null);
    }
}
