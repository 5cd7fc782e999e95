package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkProtoKeysetFormat;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.SetupException;
import dev.waybill.schema.Keyring.Use;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.VaultServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command's VaultCommandsTest covers the way from the process's own variables. */
class VaultTest {

    private static final ObjectMapper JSON = new ObjectMapper();

    private static VaultServer vault;
    private static Map<String, String> variables;
    private static String uri;

    private final Keyring keyring = Keyring.generate();

    @BeforeAll
    static void startVault() throws IOException, GeneralSecurityException {
        vault = new VaultServer();
        variables = vault.newKey("shop");
        uri = vault.uri("shop");
    }

    @AfterAll
    static void stopVault() {
        if (vault != null) {
            vault.close();
        }
    }

    @Test
    void aKeyringIsWrappedAndOpensAfterVaultHasRotatedItsKey() {
        String file = wrapped();
        vault.write("transit/keys/shop/rotate", "{}");

        assertThat(file).contains(uri).doesNotContain("keyData");
        assertThat(Keyring.parse(file, key(uri)).open(keyring.seal("x", ""), ""))
                .isEqualTo("x");
    }

    @Test
    void theFileOpensWithVaultsOwnApiAsTheManualDescribesIt() throws Exception {
        JsonNode file = JSON.readTree(wrapped());
        String request = JSON.writeValueAsString(Map.of(
                "ciphertext",
                new String(file.at("/sealing/encryptedKeyset").binaryValue(), UTF_8),
                "associated_data",
                Base64.getEncoder().encodeToString("waybill-keyring\0sealing".getBytes(UTF_8))));

        byte[] keyset = JSON.readTree(vault.write("transit/decrypt/shop", request))
                .at("/data/plaintext")
                .binaryValue();

        assertThat(Keys.id(TinkProtoKeysetFormat.parseKeyset(
                                keyset, InsecureSecretKeyAccess.get(), RegistryConfiguration.get())
                        .getPrimary()))
                .isEqualTo(KeyringTest.newest(keyring, Use.SEALING));
        VaultKey key = key(uri);
        byte[] ciphertext = key.encrypt(new byte[] {1}, new byte[] {2});
        refused(() -> key.decrypt(ciphertext, new byte[] {3})).contains("message authentication failed");
    }

    @Test
    void eachRefusalNamesItsCause() {
        String file = wrapped();
        String root = vault.rootToken();
        vault.newKey("other");

        refused(() -> Keyring.parse(file, key(uri, "VAULT_TOKEN", "hunter2"))).contains("denied", "invalid token");
        refused(() -> Keyring.parse(file, key(vault.uri("other")))).contains("denied", "transit/decrypt/other");
        refused(() -> keyring.wrappedBy(uri, key(vault.uri("typo"))).toJson()).contains("the key must exist");
        refused(() -> Keyring.parse(file, key(vault.uri("typo"), "VAULT_TOKEN", root)))
                .contains("has no key transit/keys/typo");
        refused(() -> Keyring.parse(file, key(uri.replace("transit", "a/b"), "VAULT_TOKEN", root)))
                .contains("no transit engine at a/b/decrypt/shop");
        refused(() -> Keyring.parse(file, key(uri, "VAULT_CACERT", ""))).contains("not trusted", "VAULT_CACERT");
        refused(() -> Keyring.parse(file, key(uri.replace("127.0.0.1", "localhost"))))
                .contains("not trusted", "localhost");
    }

    @Test
    void aSealedVaultLeavesTheLastKeysUntilItIsUnsealed(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("keyring.json"), wrapped());
        KeyringWatch watch = new KeyringWatch(file, KeyringFormat.reader("The keyring", key(uri)));
        Keyring following = new Keyring(watch);
        Keyring added = following.withNewKey(Use.SEALING);
        Files.writeString(file, added.toJson());

        vault.seal();
        try (LogCapture log = new LogCapture()) {
            watch.check();
            watch.check();
            assertThat(log.text()).containsOnlyOnce("is sealed. Unseal it.");
            assertThat(following.keys()).isEqualTo(keyring.keys());
        } finally {
            vault.unseal();
        }
        watch.check();
        watch.check();

        assertThat(following.keys()).isEqualTo(added.keys());
    }

    @Test
    void theTokenGoesWhereVaultAddrSaysAndInTheClearOnlyIfThatSaysSo() throws IOException {
        String file = wrapped();
        String plain = "127.0.0.1:" + vault.plainPort();
        try (TcpProxy elsewhere = new TcpProxy(vault.port())) {
            String tampered = uri.replace(":" + vault.port(), ":" + elsewhere.port());

            assertThat(Keyring.parse(file, key(tampered, "VAULT_ADDR", "http://" + plain + "/"))
                            .keys())
                    .isEqualTo(keyring.keys());
            assertThat(elsewhere.roundTrips()).isZero();
            Keyring.parse(file, key(tampered));
            assertThat(elsewhere.roundTrips()).isPositive();
        }
        refused(() -> Keyring.parse(file, key("hcvault://" + plain + "/transit/keys/shop")))
                .contains("https://" + plain, "whether it is https");
        refused(() -> access(uri, "VAULT_ADDR", "http://" + plain).requireNamedVault())
                .contains("the same host and port");
    }

    @Test
    void aVaultThatIsSilentOrGoneIsNamed() throws IOException {
        try (TcpProxy proxy = new TcpProxy(vault.port())) {
            VaultAccess access = access(uri, "VAULT_ADDR", "https://127.0.0.1:" + proxy.port());
            proxy.silence();
            refused(() -> new VaultKey(access, Duration.ofMillis(100)).encrypt(new byte[1], null))
                    .contains("did not answer within 100 ms");
        }
        refused(() -> key(uri, "VAULT_ADDR", "https://127.0.0.1:" + vault.closedPort())
                        .encrypt(new byte[1], null))
                .contains("cannot be reached");
    }

    /** Only Vault Enterprise has namespaces, and no Vault echoes a token. */
    @Test
    void theNamespaceIsSentAndNoAnswerCanMoveOrShowTheToken() throws IOException {
        List<Headers> requests = new CopyOnWriteArrayList<>();
        HttpServer gateway = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        gateway.createContext("/", exchange -> {
            requests.add(exchange.getRequestHeaders());
            String echo = "\033[2J" + exchange.getRequestHeaders().getFirst("X-Vault-Token") + "x".repeat(1000);
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(requests.size() == 1 ? 307 : 500, 0);
            JSON.writeValue(exchange.getResponseBody(), Map.of("errors", List.of(echo)));
        });
        gateway.start();
        try {
            String address = "http://127.0.0.1:" + gateway.getAddress().getPort();
            VaultKey key = key(uri, "VAULT_ADDR", address, "VAULT_NAMESPACE", "shop/eu");

            refused(() -> key.encrypt(new byte[1], null)).contains("redirects");
            refused(() -> key.encrypt(new byte[1], null))
                    .contains("500", "***")
                    .doesNotContain("\033")
                    .hasSizeLessThan(300);
            assertThat(requests)
                    .extracting(headers -> headers.getFirst("X-Vault-Namespace"))
                    .containsExactly("shop/eu", "shop/eu");
        } finally {
            gateway.stop(0);
        }
    }

    @Test
    void theFinestLogHasNoToken() {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        StreamHandler handler = new StreamHandler(written, new SimpleFormatter());
        handler.setLevel(Level.ALL);
        Logger root = Logger.getLogger("");
        Level before = root.getLevel();
        root.addHandler(handler);
        root.setLevel(Level.ALL);
        try {
            wrapped();
        } finally {
            root.setLevel(before);
            root.removeHandler(handler);
            handler.flush();
        }
        assertThat(written.toString(UTF_8)).isNotEmpty().doesNotContain(variables.get("VAULT_TOKEN"));
    }

    @Test
    void aMalformedSettingIsRefusedWithoutQuotingIt() {
        for (String malformed : List.of(
                "hcvault://hunter2@127.0.0.1/transit/keys/k",
                "hcvault://127.0.0.1/transit/keys/k?token=hunter2",
                "hcvault://127.0.0.1/transit/../sys/keys/k",
                "hcvault://127.0.0.1/transit/k",
                "hcvault://127.0.0.1:99999/transit/keys/k",
                "hcvault:///transit/keys/k")) {
            refused(() -> access(malformed)).contains("hcvault://HOST:PORT/MOUNT/keys/NAME");
        }
        for (String address : List.of("127.0.0.1:8200", "https://a:hunter2@127.0.0.1", "https://127.0.0.1/hunter2")) {
            refused(() -> access(uri, "VAULT_ADDR", address)).startsWith("VAULT_ADDR must be");
        }
        refused(() -> access(uri, "VAULT_TOKEN", " ")).startsWith("VAULT_TOKEN is not set");
        refused(() -> access(uri, "VAULT_TOKEN", "hunter2\nx")).startsWith("VAULT_TOKEN has");
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> key(uri, "VAULT_CACERT", "no-such.pem"))
                .withMessageContainingAll("VAULT_CACERT", "no-such.pem");
    }

    private String wrapped() {
        return keyring.wrappedBy(uri, key(uri)).toJson();
    }

    private static VaultKey key(String keyUri, String... changes) {
        return new VaultKey(access(keyUri, changes), Duration.ofSeconds(60));
    }

    /** The changes are pairs of a variable and its value. */
    private static VaultAccess access(String keyUri, String... changes) {
        Map<String, String> environment = new HashMap<>(variables);
        for (int i = 0; i < changes.length; i += 2) {
            environment.put(changes[i], changes[i + 1]);
        }
        return new VaultAccess(keyUri, environment);
    }

    /** The error's message, which is one line. Neither it nor a cause has a token. */
    private static AbstractStringAssert<?> refused(ThrowingCallable call) {
        Throwable error = catchThrowable(call);
        assertThat(error).isInstanceOfAny(SetupException.class, GeneralSecurityException.class);
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            assertThat(cause.toString()).doesNotContain("hunter2", variables.get("VAULT_TOKEN"), vault.rootToken());
        }
        return assertThat(error.getMessage()).hasLineCount(1);
    }
}
