package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.crypto.tink.Aead;
import com.google.crypto.tink.InsecureSecretKeyAccess;
import com.google.crypto.tink.RegistryConfiguration;
import com.google.crypto.tink.TinkJsonProtoKeysetFormat;
import dev.waybill.SetupException;
import dev.waybill.schema.Keyring.Use;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A keyring as JSON: two keysets in Tink's own format. No error has a cause that could quote a secret. */
final class KeyringFormat {

    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private KeyringFormat() {}

    static String write(Keys keys, @Nullable Wrapping wrapping) {
        ObjectNode file = JSON.createObjectNode().put("waybillKeyring", VERSION);
        if (wrapping != null) {
            file.put("wrappedBy", wrapping.uri());
        }
        try {
            for (Use use : Use.values()) {
                String keyset = wrapping == null
                        ? TinkJsonProtoKeysetFormat.serializeKeyset(
                                keys.of(use), RegistryConfiguration.get(), InsecureSecretKeyAccess.get())
                        : TinkJsonProtoKeysetFormat.serializeEncryptedKeyset(
                                keys.of(use), wrapping.key(), context(use), RegistryConfiguration.get());
                file.set(name(use), JSON.readTree(keyset));
            }
        } catch (GeneralSecurityException | IOException e) {
            throw new SetupException("The keyring could not be wrapped: " + e.getMessage());
        }
        return file.toPrettyString() + "\n";
    }

    /** Reads one keyring's versions, with one client for each wrapping key. The subject begins each error. */
    static Function<byte[], LoadedKeys> reader(String subject, @Nullable Aead wrappingKey) {
        Map<String, Wrapping> wrappings = new HashMap<>();
        return content -> read(content, subject, wrappingKey, wrappings);
    }

    private static LoadedKeys read(
            byte[] content, String subject, @Nullable Aead wrappingKey, Map<String, Wrapping> wrappings) {
        JsonNode file = parse(content, subject);
        String uri = file.path("wrappedBy").textValue();
        if (uri == null && wrappingKey != null) {
            throw new SetupException(subject + " is not wrapped, and a wrapping key was given.");
        }
        Function<String, Wrapping> find = wrappingKey == null ? Wrapping::lookUp : at -> new Wrapping(at, wrappingKey);
        Wrapping wrapping = uri == null ? null : wrappings.computeIfAbsent(uri, find);
        try {
            return new LoadedKeys(
                    Keys.read(use -> {
                        String keyset = file.path(name(use)).toString();
                        return wrapping == null
                                ? TinkJsonProtoKeysetFormat.parseKeyset(
                                        keyset, RegistryConfiguration.get(), InsecureSecretKeyAccess.get())
                                : TinkJsonProtoKeysetFormat.parseEncryptedKeyset(
                                        keyset, wrapping.key(), context(use), RegistryConfiguration.get());
                    }),
                    wrapping);
        } catch (GeneralSecurityException | RuntimeException e) {
            if (wrapping != null) {
                throw new SetupException(subject + " could not be unwrapped with " + uri + ": " + e.getMessage(), e);
            }
            throw new SetupException(subject + " is damaged" + (e instanceof Keys.Unusable ? ": " + e.getMessage() : "")
                    + ". Restore it from its backup.");
        }
    }

    private static JsonNode parse(byte[] content, String subject) {
        JsonNode file;
        try {
            file = JSON.readTree(content);
        } catch (IOException e) {
            throw new SetupException(subject + " is not JSON. Restore it from its backup.");
        }
        JsonNode version = file.path("waybillKeyring");
        if (!version.isInt()) {
            throw new SetupException(subject + " is not a Waybill keyring. `waybill keys create` makes one.");
        }
        if (version.intValue() != VERSION) {
            throw new SetupException(
                    subject + " has the format " + version + ", and this release reads " + VERSION + ".");
        }
        return file;
    }

    private static String name(Use use) {
        return use.name().toLowerCase(Locale.ROOT);
    }

    private static byte[] context(Use use) {
        return ("waybill-keyring\0" + name(use)).getBytes(UTF_8);
    }
}
