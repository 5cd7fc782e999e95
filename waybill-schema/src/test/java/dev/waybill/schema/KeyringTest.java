package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.KmsClient;
import com.google.crypto.tink.KmsClients;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.aead.PredefinedAeadParameters;
import dev.waybill.SealException;
import dev.waybill.SetupException;
import dev.waybill.schema.Keyring.Use;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringTest {

    private final Keyring keyring = Keyring.generate();

    @TempDir
    Path folder;

    static long newest(Keyring keyring, Use use) {
        return keyring.keys().stream()
                .filter(key -> key.use() == use)
                .reduce((one, next) -> next)
                .orElseThrow()
                .id();
    }

    @Test
    void aValueOpensOnlyInItsContextAndNeverLooksTheSame() {
        String sealed = keyring.seal("Zoë \0 😀", "customer/1");

        assertThat(keyring.open(sealed, "customer/1")).isEqualTo("Zoë \0 😀");
        assertThat(keyring.seal("Zoë \0 😀", "customer/1")).isNotEqualTo(sealed);
        assertThatExceptionOfType(SealException.class)
                .isThrownBy(() -> keyring.open(sealed, "customer/2"))
                .withMessageContaining("The key " + newest(keyring, Use.SEALING) + " does not open it");
    }

    @Test
    void everyChangeToAnEnvelopeIsRefused() {
        String sealed = keyring.seal("x", "c");
        for (int i = 0; i < sealed.length(); i++) {
            List<String> changed =
                    new ArrayList<>(List.of(sealed.substring(0, i), sealed.substring(0, i) + sealed.substring(i + 1)));
            for (char c = ' '; c <= '~'; c++) {
                changed.add(sealed.substring(0, i) + c + sealed.substring(i + 1));
            }
            changed.removeIf(sealed::equals);
            for (String each : changed) {
                assertThatExceptionOfType(SealException.class).isThrownBy(() -> keyring.open(each, "c"));
            }
        }
    }

    @Test
    void aKeyIsAddedThenPromotedThenRetired() {
        long old = newest(keyring, Use.SEALING);
        Keyring added = keyring.withNewKey(Use.SEALING);
        long fresh = newest(added, Use.SEALING);
        Keyring promoted = added.withPrimary(fresh);

        assertThat(keyring.open(added.seal("before", ""), "")).isEqualTo("before");
        assertThat(added.open(promoted.seal("after", ""), "")).isEqualTo("after");
        assertThat(promoted.open(keyring.seal("old", ""), "")).isEqualTo("old");
        assertThatThrownBy(() -> keyring.open(promoted.seal("after", ""), ""))
                .hasMessageContaining("needs the key " + fresh);
        assertThatThrownBy(() -> promoted.without(old).open(keyring.seal("old", ""), ""))
                .hasMessageContaining("needs the key " + old);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> promoted.without(fresh))
                .withMessageContaining("is primary");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> promoted.withPrimary(5))
                .withMessageContaining("no key 5");
    }

    @Test
    void anIndexEntryDependsOnTheFieldAndTheKeyAndSurvivesRotation() {
        String entry = keyring.index("taxId", "DE 123\u00a0456");
        Keyring added = keyring.withNewKey(Use.INDEX);
        Keyring rotated = added.withPrimary(newest(added, Use.INDEX));

        assertThat(keyring.index("taxId", "ｄｅ123456")).isEqualTo(entry);
        assertThat(List.of(
                        keyring.index("vatId", "DE123456"),
                        keyring.index("taxId", "DE-123456"),
                        rotated.index("taxId", "DE123456")))
                .doesNotContain(entry);
        assertThat(rotated.indexes("taxId", "DE123456")).hasSize(2).contains(entry);
    }

    @Test
    void aFileIsItsOwnersAloneAndIsNeverReplacedByAnother() throws IOException {
        Path file = folder.resolve("keyring.json");
        keyring.saveAs(file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> Keyring.generate().saveAs(file)).hasMessageContaining("exists");

        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        IntStream.range(0, 8).parallel().forEach(i -> Keyring.update(link, keys -> keys.withNewKey(Use.SEALING)));

        assertThat(Keyring.fromFile(file).keys()).hasSize(10).containsAll(keyring.keys());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("keyring.json", "link", ".keyring.json.lock");
    }

    @Test
    void itLoadsFromTheEnvironmentAndFromWhatWindowsSaved() throws IOException {
        Path file = Files.writeString(
                folder.resolve("k"), "\uFEFF" + keyring.toJson().replace("\n", "\r\n"), StandardCharsets.UTF_16LE);

        assertThat(Keyring.fromEnvironment(Map.of("K", keyring.toJson()), "K").keys())
                .isEqualTo(keyring.keys());
        assertThat(Keyring.fromEnvironment(Map.of("K", file.toString()), "K").keys())
                .isEqualTo(keyring.keys());
        assertThatThrownBy(() -> Keyring.fromEnvironment(Map.of(), "K")).hasMessageStartingWith("K is not set");
        assertThatThrownBy(() -> Keyring.fromEnvironment(Map.of("K", "c2VjcmV0"), "K"))
                .hasMessageNotContaining("c2VjcmV0")
                .hasNoCause();
    }

    @Test
    void aDamagedFileIsRefusedWithoutQuotingASecret() throws IOException {
        String json = keyring.toJson();
        String secret = new ObjectMapper()
                .readTree(json)
                .at("/sealing/key/0/keyData/value")
                .asText();
        Random random = new Random(6);
        List<String> damaged = new ArrayList<>(
                List.of("", "{}", json.replace(secret, secret.substring(0, 24)), json.replace("ENABLED", "DISABLED")));
        IntStream.range(0, 50).forEach(i -> damaged.add(json.substring(0, random.nextInt(json.length() - 2))));

        for (String each : damaged) {
            assertThatExceptionOfType(SetupException.class)
                    .isThrownBy(() -> Keyring.parse(each))
                    .withMessageNotContaining(secret.substring(4, 16))
                    .withNoCause();
        }
        assertThatThrownBy(() -> Keyring.parse(json.replace("\"waybillKeyring\" : 1", "\"waybillKeyring\" : 2")))
                .hasMessageContaining("format 2");
        assertThat(keyring.toString()).doesNotContain(secret);
    }

    @Test
    void aWrappedKeyringOpensOnlyWithItsWrappingKeyAndStaysWrapped() throws GeneralSecurityException, IOException {
        Aead wrappingKey = newAead();
        Path file = folder.resolve("wrapped.json");
        keyring.wrappedBy("local-kms://one", wrappingKey).saveAs(file);

        assertThat(Keyring.fromFile(file, wrappingKey).open(keyring.seal("x", ""), ""))
                .isEqualTo("x");
        assertThatThrownBy(() -> Keyring.fromFile(file, newAead()))
                .hasMessageContaining("could not be unwrapped with local-kms://one");
        assertThatThrownBy(() -> Keyring.fromFile(file)).hasMessageContaining("Tink's client for that service");

        KmsClients.add(new LocalKms(wrappingKey));
        assertThat(Keyring.update(file, keys -> keys.withNewKey(Use.INDEX)).wrappedBy())
                .contains("local-kms://one");
        assertThat(Keyring.fromFile(file).keys()).hasSize(3);
        assertThat(Files.readString(file)).contains("encryptedKeyset").doesNotContain("keyData");
    }

    @Test
    void aClientOfTinksIsFoundOnTheClassPathOrNamedByItsArtifact() {
        String wrapped = keyring.wrappedBy("aws-kms://arn:key").toJson();

        assertThat(Keyring.parse(wrapped).keys()).isEqualTo(keyring.keys());
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> keyring.wrappedBy("gcp-kms://projects/p"))
                .withMessageContaining("com.google.crypto.tink:tink-gcpkms");
    }

    static Aead newAead() throws GeneralSecurityException {
        return KeysetHandle.generateNew(PredefinedAeadParameters.AES256_GCM, RegistryConfiguration.get())
                .getPrimitive(RegistryConfiguration.get(), Aead.class);
    }

    private record LocalKms(Aead key) implements KmsClient {

        @Override
        public boolean doesSupport(String uri) {
            return uri.startsWith("local-kms://");
        }

        @Override
        public KmsClient withCredentials(String path) {
            return this;
        }

        @Override
        public KmsClient withDefaultCredentials() {
            return this;
        }

        @Override
        public Aead getAead(String uri) {
            return key;
        }
    }
}
