package dev.waybill.schema;

import dev.waybill.SetupException;
import dev.waybill.internal.tls.TlsFiles;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;

/**
 * Where a transit key is and how to reach it, from Tink's URI and Vault's variables. Anybody who can write a keyring's file
 * can change its URI, so VAULT_ADDR decides where the token goes. A malformed value is never quoted: it may hold the token.
 */
final class VaultAccess {

    static final String SCHEME = "hcvault://";

    private static final String SEGMENT = "\\w[\\w.-]*";
    private static final Pattern KEY_URI =
            Pattern.compile(SCHEME + "([^/]+)/((?:" + SEGMENT + "/){1,16})keys/(" + SEGMENT + ")");
    private static final String URI_FORM = "A key in Vault is named hcvault://HOST:PORT/MOUNT/keys/NAME, such as"
            + " hcvault://vault.example.com:8200/transit/keys/waybill. The token belongs in VAULT_TOKEN.";

    private final URI named;
    private final URI address;
    private final String mount;
    private final String name;
    private final String token;
    private final String namespace;
    private final String authorities;

    VaultAccess(String keyUri, Map<String, String> environment) {
        Matcher parts = KEY_URI.matcher(keyUri);
        if (!parts.matches()) {
            throw new SetupException(URI_FORM);
        }
        named = origin("https://" + parts.group(1), URI_FORM);
        mount = parts.group(2);
        name = parts.group(3);

        String given = environment.getOrDefault("VAULT_ADDR", "").strip();
        address = given.isEmpty()
                ? named
                : origin(given, "VAULT_ADDR must be https://HOST:PORT or http://HOST:PORT, with nothing else.");
        authorities = environment.getOrDefault("VAULT_CACERT", "").strip();
        namespace = header("VAULT_NAMESPACE", environment);
        token = header("VAULT_TOKEN", environment);
        if (token.isEmpty()) {
            throw new SetupException("VAULT_TOKEN is not set, and the wrapping key " + keyUri + " needs it.");
        }
    }

    /** For a key that is being chosen. Otherwise one Vault would wrap a keyring that names another. */
    VaultAccess requireNamedVault() {
        if (!named.getHost().equalsIgnoreCase(address.getHost()) || port(named) != port(address)) {
            throw new SetupException("The wrapping key is at " + named.getAuthority() + ", and VAULT_ADDR is " + address
                    + ". Give both the same host and port.");
        }
        return this;
    }

    URI address() {
        return address;
    }

    /** As a policy names it. */
    String path(String operation) {
        return mount + operation + "/" + name;
    }

    HttpRequest.Builder request(String operation) {
        HttpRequest.Builder request = HttpRequest.newBuilder(address.resolve("/v1/" + path(operation)))
                .header("Content-Type", "application/json")
                .header("X-Vault-Request", "true")
                .header("X-Vault-Token", token);
        return namespace.isEmpty() ? request : request.header("X-Vault-Namespace", namespace);
    }

    SSLContext tls() {
        try {
            if (authorities.isEmpty()) {
                return SSLContext.getDefault();
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, TlsFiles.trustPem(Path.of(authorities)), null);
            return context;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new SetupException("VAULT_CACERT: " + e.getMessage(), e);
        }
    }

    String withoutToken(String text) {
        return text.replace(token, "***");
    }

    private static URI origin(String text, String otherwise) {
        try {
            URI uri = new URI(text);
            if (text.matches("https?://[^/@?#]+/?") && uri.getHost() != null && uri.getPort() <= 65_535) {
                return uri;
            }
        } catch (URISyntaxException malformed) {
            // Its message would quote the text.
        }
        throw new SetupException(otherwise);
    }

    private static int port(URI origin) {
        if (origin.getPort() >= 0) {
            return origin.getPort();
        }
        return origin.getScheme().equals("https") ? 443 : 80;
    }

    /** The client would quote a value that it refuses. */
    private static String header(String variable, Map<String, String> environment) {
        String value = environment.getOrDefault(variable, "").strip();
        if (!value.matches("[!-~]*")) {
            throw new SetupException(variable + " has a space, a line break or a character that is not ASCII.");
        }
        return value;
    }
}
