package dev.waybill.cli.sealing;

import dev.waybill.cli.Json;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import dev.waybill.schema.Keyring;
import org.jspecify.annotations.Nullable;

/** Shows a keyring without its secrets. */
final class KeyTable {

    private KeyTable() {}

    /** The changed key is null if there is none. */
    static void show(Output out, Keyring keyring, @Nullable Long changed) {
        out.json(Json.object(
                "key", changed,
                "wrappedBy", keyring.wrappedBy().orElse(null),
                "keys",
                        keyring.keys().stream()
                                .map(key -> Json.object(
                                        "id", key.id(), "use", Words.of(key.use()), "primary", key.primary()))
                                .toList()));
        Table table = new Table("KEY", "USE", "STATE");
        keyring.keys()
                .forEach(key -> table.row(
                        Long.toString(key.id()), Words.of(key.use()), key.primary() ? "primary" : "read only"));
        out.table(table);
        keyring.wrappedBy().ifPresent(uri -> out.line("Wrapped by ", uri));
    }
}
