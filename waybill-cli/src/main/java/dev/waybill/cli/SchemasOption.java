package dev.waybill.cli;

import dev.waybill.WaybillBuilder;
import dev.waybill.cli.sealing.KeyringOption;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The JSON Schemas and the keyring, for a command that makes events. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SchemasOption {

    @Option(
            names = "--schemas",
            paramLabel = "FOLDER",
            description = "Check payloads against the JSON Schemas here, and seal their sensitive fields.")
    private @Nullable Path folder;

    @Mixin
    private KeyringOption keyring;

    @Mixin
    private KeyStoreOption keyStore;

    public WaybillBuilder applyTo(WaybillBuilder builder) {
        Optional<Keyring> keys = keyring();
        if (folder == null && keys.isEmpty()) {
            return builder;
        }
        keyStore.given().ifPresent(store -> builder.subjectKeyStore(store.reach()));
        Schemas.Builder schemas =
                folder == null ? Schemas.builder() : Schemas.builder().folder(folder);
        return builder.schemas(keys.map(schemas::keyring).orElse(schemas).build());
    }

    /** Only types with sensitive fields need one, and they say so themselves. */
    private Optional<Keyring> keyring() {
        try {
            return Optional.of(keyring.load());
        } catch (CommandFailure noneNamed) {
            return Optional.empty();
        }
    }
}
