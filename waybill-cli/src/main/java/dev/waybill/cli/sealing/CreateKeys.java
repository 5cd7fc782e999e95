package dev.waybill.cli.sealing;

import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.output.Output;
import dev.waybill.schema.Keyring;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "create",
        description = "Writes a new keyring that only its owner can read. It never replaces a file.",
        footer = {"%nExample:", "  waybill keys create --keyring /etc/shop/keyring.json"})
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CreateKeys implements Callable<Integer> {

    @Option(names = "--keyring", paramLabel = "FILE", required = true, description = "The file to make.")
    private Path file;

    @Option(
            names = "--wrap-with",
            paramLabel = "URI",
            description =
                    "A key in Vault, as hcvault://HOST:PORT/MOUNT/keys/NAME, or in a service whose Tink client is on the class path.")
    private @Nullable String wrappingKey;

    @Mixin
    private Output out;

    @Override
    public Integer call() {
        Keyring keyring =
                wrappingKey == null ? Keyring.generate() : Keyring.generate().wrappedBy(wrappingKey);
        keyring.saveAs(file);
        KeyTable.show(out, keyring, null);
        out.paragraph("", "Back " + file + " up before any node uses it. If it is lost, so is all that it has sealed.");
        return ExitStatus.DONE;
    }
}
