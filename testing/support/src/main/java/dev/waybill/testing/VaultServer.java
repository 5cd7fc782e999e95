package dev.waybill.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A private Vault that keeps all in memory, with the transit engine at {@code transit}. */
public final class VaultServer implements AutoCloseable {

    private static final Pattern UNSEAL_KEY = Pattern.compile("Unseal Key: (\\S+)\\s+Root Token");

    private final Path program = Programs.locate("WAYBILL_TEST_VAULT");
    private final Path directory = Programs.newServerDirectory("vault");
    private final int port = Programs.freePort();
    private final int plainPort = Programs.freePort();
    private final String rootToken = UUID.randomUUID().toString();
    private final SelfSigned tls = SelfSigned.shared();
    private final HttpClient client;
    private final Process process;

    public VaultServer() throws IOException, GeneralSecurityException {
        client = HttpClient.newBuilder().sslContext(tls.context()).build();
        Files.copy(tls.certificate(), directory.resolve("certificate.pem"));
        Files.copy(tls.key(), directory.resolve("key.pem"));
        Files.writeString(directory.resolve("vault.hcl"), """
                disable_clustering = true
                listener "tcp" {
                  address = "127.0.0.1:%d"
                  tls_cert_file = "certificate.pem"
                  tls_key_file = "key.pem"
                }
                """.formatted(port));
        ProcessBuilder command = Programs.asServerUser(
                directory,
                program,
                "server",
                "-config=vault.hcl",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=" + rootToken,
                "-dev-listen-address=127.0.0.1:" + plainPort);
        command.environment().keySet().removeIf(name -> name.startsWith("VAULT_"));
        command.environment().put("HOME", directory.toString());
        process =
                command.redirectOutput(directory.resolve("vault.log").toFile()).start();
        try {
            Wait.until(() -> !process.isAlive() || UNSEAL_KEY.matcher(log()).find());
            unsealKey();
            write("sys/mounts/transit", "{\"type\":\"transit\"}");
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** With TLS, and a certificate that names only 127.0.0.1. */
    public int port() {
        return port;
    }

    public int plainPort() {
        return plainPort;
    }

    /** One at which nothing listens, or will. */
    public int closedPort() {
        return Programs.freePort();
    }

    public String uri(String key) {
        return "hcvault://127.0.0.1:" + port + "/transit/keys/" + key;
    }

    /** Makes the key, and returns the variables of a client that may encrypt and decrypt with it and do nothing else. */
    public Map<String, String> newKey(String key) {
        String token = "token-" + UUID.randomUUID();
        write("transit/keys/" + key, "{}");
        String rule = "path \\\"transit/%s/" + key + "\\\" { capabilities = [\\\"update\\\"] } ";
        write(
                "sys/policies/acl/" + key,
                "{\"policy\":\"" + rule.formatted("encrypt") + rule.formatted("decrypt") + "\"}");
        write("auth/token/create", "{\"id\":\"%s\",\"policies\":[\"%s\"]}".formatted(token, key));
        return Map.of("VAULT_TOKEN", token, "VAULT_CACERT", tls.certificate().toString());
    }

    public String rootToken() {
        return rootToken;
    }

    public void seal() {
        write("sys/seal", "{}");
    }

    public void unseal() {
        write("sys/unseal", "{\"key\":\"" + unsealKey() + "\"}");
    }

    /** Calls the API as root, and returns its answer. */
    public String write(String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + "/v1/" + path))
                .timeout(Wait.DEADLINE)
                .header("X-Vault-Token", rootToken)
                .POST(HttpRequest.BodyPublishers.ofString(json))
                .build();
        HttpResponse<String> response =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        if (response.statusCode() >= 300) {
            throw new IllegalStateException(path + ": " + response.body());
        }
        return response.body();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        Programs.delete(directory);
    }

    private String unsealKey() {
        Matcher key = UNSEAL_KEY.matcher(log());
        if (!key.find()) {
            throw new IllegalStateException("Vault did not start:\n" + log());
        }
        return key.group(1);
    }

    private String log() {
        try {
            return Files.readString(directory.resolve("vault.log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
