package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import dev.waybill.spi.Sealer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The keys that seal values, and those of the blind index. New values use the primary key of each kind, and old ones
 * open with their own. It is immutable, and safe to share between threads.
 *
 * <p><b>What a lost key has sealed is lost.</b> Back the keyring up before any node uses it.
 */
public final class Keyring implements Sealer {

    /** What a key is for. */
    public enum Use {
        SEALING,
        INDEX
    }

    /** One key, without its secret. */
    public record Key(long id, Use use, boolean primary) {}

    private final Keys keys;
    private final @Nullable Wrapping wrapping;
    private final Envelopes envelopes;
    private final BlindIndex index;

    Keyring(Keys keys, @Nullable Wrapping wrapping) {
        this.keys = keys;
        this.wrapping = wrapping;
        this.envelopes = new Envelopes(keys.sealing());
        this.index = new BlindIndex(keys.index());
    }

    /** One new key of each kind. */
    public static Keyring generate() {
        return new Keyring(Keys.generate(), null);
    }

    /**
     * Reads a keyring. If it is wrapped, the Tink KMS client for its URI unwraps it, with one call for each kind of key.
     *
     * @throws dev.waybill.SetupException if it cannot be read
     */
    public static Keyring fromFile(Path file) {
        return KeyringFormat.read(KeyringFile.read(file), "The keyring " + file, null);
    }

    /** Reads a keyring that this key of a key management service has wrapped. */
    public static Keyring fromFile(Path file, Aead wrappingKey) {
        return KeyringFormat.read(KeyringFile.read(file), "The keyring " + file, Objects.requireNonNull(wrappingKey));
    }

    /** Reads the keyring that an environment variable holds, or whose file it names. */
    public static Keyring fromEnvironment(String variable) {
        return fromEnvironment(System.getenv(), variable);
    }

    /** Like {@link #fromEnvironment(String)}, with these variables. */
    public static Keyring fromEnvironment(Map<String, String> environment, String variable) {
        return KeyringFormat.read(
                KeyringFile.named(variable, environment.get(variable)), "The keyring in " + variable, null);
    }

    public static Keyring parse(String json) {
        return KeyringFormat.read(json.getBytes(UTF_8), "The keyring", null);
    }

    public static Keyring parse(String json, Aead wrappingKey) {
        return KeyringFormat.read(json.getBytes(UTF_8), "The keyring", Objects.requireNonNull(wrappingKey));
    }

    /** Changes a keyring's file atomically, one process at a time, and returns what it now holds. */
    public static Keyring update(Path file, UnaryOperator<Keyring> change) {
        return KeyringFile.whileLocked(file, () -> {
            Keyring changed = change.apply(fromFile(file));
            KeyringFile.replace(file, changed.toJson());
            return changed;
        });
    }

    /** Writes a new file that only its owner can read. It never replaces one. */
    public void saveAs(Path file) {
        KeyringFile.create(file, toJson());
    }

    /** The file's content. Unless the keyring is wrapped, it holds the secrets. */
    public String toJson() {
        return KeyringFormat.write(keys, wrapping);
    }

    public List<Key> keys() {
        return keys.list();
    }

    /** The URI of the key that wraps it. */
    public Optional<String> wrappedBy() {
        return Optional.ofNullable(wrapping).map(Wrapping::uri);
    }

    /** With one more key, which is the last of its kind in {@link #keys}. Nothing uses it until it is promoted. */
    public Keyring withNewKey(Use use) {
        return new Keyring(keys.withNew(use), wrapping);
    }

    public Keyring withPrimary(long id) {
        return new Keyring(keys.withPrimary(id), wrapping);
    }

    /** Without a key that is not primary. {@link dev.waybill.PersonalData#usesOfKey} says whether it is still needed. */
    public Keyring without(long id) {
        return new Keyring(keys.without(id), wrapping);
    }

    /** To be saved under a key of a key management service, whose Tink client is registered or on the class path. */
    public Keyring wrappedBy(String keyUri) {
        return new Keyring(keys, Wrapping.lookUp(keyUri));
    }

    public Keyring wrappedBy(String keyUri, Aead wrappingKey) {
        return new Keyring(keys, new Wrapping(Objects.requireNonNull(keyUri), Objects.requireNonNull(wrappingKey)));
    }

    /**
     * Seals text for a table of your own.
     *
     * @param context where it belongs, such as {@code customer/42/taxId}. It opens only with the same.
     */
    public String seal(String value, String context) {
        return seal(utf8(value), utf8(context));
    }

    /** Throws a {@link dev.waybill.SealException} if its key is missing, or it was changed or belongs elsewhere. */
    public String open(String envelope, String context) {
        return new String(open(envelope, utf8(context)), UTF_8);
    }

    @Override
    public String seal(byte[] value, byte[] context) {
        return envelopes.seal(value, context);
    }

    @Override
    public byte[] open(String envelope, byte[] context) {
        return envelopes.open(envelope, context);
    }

    @Override
    public boolean canOpen(long keyId) {
        return keys().stream().anyMatch(key -> key.id() == keyId && key.use() == Use.SEALING);
    }

    /** Values that differ only in case, white space or Unicode form have the same entry. */
    @Override
    public String index(String field, String value) {
        return index.primary(field, value);
    }

    @Override
    public List<String> indexes(String field, String value) {
        return index.all(field, value);
    }

    @Override
    public byte[] newSecret() {
        return AesDataKey.newSecret();
    }

    @Override
    public DataKey dataKey(byte[] secret) {
        return new AesDataKey(secret);
    }

    @Override
    public String toString() {
        return "Keyring" + keys();
    }

    private static byte[] utf8(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("The text has half of a surrogate pair, and would not open unchanged.");
        }
        return text.getBytes(UTF_8);
    }
}
