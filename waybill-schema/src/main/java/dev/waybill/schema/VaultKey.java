package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.crypto.tink.Aead;
import dev.waybill.SetupException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Base64;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A key in Vault's transit engine, which does the cryptography. The requests are those of Tink's own clients for Vault, so
 * that they read the same ciphertext. No error has a cause, as a cause could quote the token.
 */
final class VaultKey implements Aead {

    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final int MAX_QUOTED = 200;

    private final VaultAccess access;
    private final Duration timeout;
    /** Not HttpURLConnection, which logs its headers. This one follows no redirect, which would carry the token on. */
    private final HttpClient client;

    /** Throws {@link SetupException} if the authorities' file will not do. */
    VaultKey(VaultAccess access, Duration timeout) {
        this.access = access;
        this.timeout = timeout;
        this.client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(access.tls())
                .build();
    }

    @Override
    public byte[] encrypt(byte[] plaintext, byte @Nullable [] associatedData) throws GeneralSecurityException {
        return call("encrypt", "plaintext", base64(plaintext), associatedData, "ciphertext")
                .getBytes(UTF_8);
    }

    @Override
    public byte[] decrypt(byte[] ciphertext, byte @Nullable [] associatedData) throws GeneralSecurityException {
        return Base64.getDecoder()
                .decode(call("decrypt", "ciphertext", new String(ciphertext, UTF_8), associatedData, "plaintext"));
    }

    private String call(String operation, String input, String value, byte @Nullable [] associatedData, String output)
            throws GeneralSecurityException {
        String body = JsonNodeFactory.instance
                .objectNode()
                .put(input, value)
                .put("associated_data", associatedData == null ? "" : base64(associatedData))
                .toString();
        HttpResponse<byte[]> response = send(access.request(operation)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build());
        JsonNode answer = json(response.body());
        String result = answer.path("data").path(output).textValue();
        if (response.statusCode() != 200 || result == null) {
            throw failure(refusal(operation, response.statusCode(), answer));
        }
        return result;
    }

    /** The client's own timeout would stop counting at the response's headers. */
    private HttpResponse<byte[]> send(HttpRequest request) throws GeneralSecurityException {
        CompletableFuture<HttpResponse<byte[]>> call =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        try {
            return call.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw failure("did not answer within " + timeout.toMillis() + " ms.");
        } catch (ExecutionException e) {
            throw failure(outage(Objects.requireNonNullElse(e.getCause(), e)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("had not answered when the thread was interrupted.");
        } finally {
            call.cancel(true);
        }
    }

    private String outage(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return "has a certificate that is not trusted (" + quote(cause.getMessage())
                        + "). VAULT_CACERT names the file of its authority.";
            }
        }
        if (error instanceof ConnectException) {
            return "cannot be reached: the name is unknown, or nothing takes the connection.";
        }
        return "could not be called (" + quote(error.toString()) + "). Check VAULT_ADDR, and whether it is https.";
    }

    private String refusal(String operation, int status, JsonNode answer) {
        StringJoiner errors = new StringJoiner("; ");
        answer.path("errors").forEach(error -> errors.add(error.asText()));
        String said = quote(errors.toString());
        if (said.contains("Vault is sealed")) {
            return "is sealed. Unseal it.";
        }
        if (said.contains("encryption key not found")) {
            return "has no key " + access.path("keys") + ".";
        }
        return switch (status) {
            case 403 ->
                "denied the call (" + said + "). VAULT_TOKEN must be alive and have `update` on "
                        + access.path(operation) + ", and the key must exist.";
            case 404 -> "has no transit engine at " + access.path(operation) + ". Check the URI and VAULT_NAMESPACE.";
            case 307 -> "redirects the call, and the token is sent nowhere else. Set VAULT_ADDR to the active server.";
            default -> "did not " + operation + ": it answered " + status + (said.isEmpty() ? "." : " (" + said + ").");
        };
    }

    private GeneralSecurityException failure(String what) {
        return new GeneralSecurityException("Vault at " + access.address() + " " + what);
    }

    /** What the other side said, on one short line. */
    private String quote(@Nullable String text) {
        String line = access.withoutToken(String.valueOf(text))
                .replaceAll("[^!-~]+", " ")
                .strip();
        return line.length() > MAX_QUOTED ? line.substring(0, MAX_QUOTED) + "..." : line;
    }

    private static JsonNode json(byte[] body) {
        try {
            return StrictJson.read(body);
        } catch (IOException notFromVault) {
            return MissingNode.getInstance();
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
