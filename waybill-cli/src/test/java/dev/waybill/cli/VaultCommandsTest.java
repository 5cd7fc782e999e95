package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.VaultServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** In processes of their own, which is where Vault's variables are read from. */
class VaultCommandsTest {

    @Test
    void aKeyringIsMadeAndChangedUnderAKeyInVault(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keyring.json");
        try (VaultServer vault = new VaultServer()) {
            Map<String, String> variables = vault.newKey("shop");

            Invocation made =
                    run(variables, "keys", "create", "--keyring", file.toString(), "--wrap-with", vault.uri("shop"));
            assertThat(made.status()).as("%s", made).isZero();
            Invocation added = run(variables, "keys", "add", "--keyring", file.toString(), "--json");
            assertThat(added.status()).as("%s", added).isZero();

            assertThat(Files.readString(file))
                    .contains(vault.uri("shop"), added.json().get("key").asText())
                    .doesNotContain("keyData", variables.get("VAULT_TOKEN"));
        }
    }

    private static Invocation run(Map<String, String> variables, String... arguments) throws IOException {
        ProcessBuilder command =
                ChildJvm.shortLived(System.getProperty("java.class.path"), List.of(), Main.class, List.of(arguments));
        command.environment().keySet().removeIf(name -> name.startsWith("VAULT_"));
        command.environment().putAll(variables);
        Process process = command.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Invocation(process.onExit().join().exitValue(), out, err);
    }
}
