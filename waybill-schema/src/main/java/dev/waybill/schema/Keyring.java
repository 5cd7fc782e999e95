package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import dev.waybill.spi.Sealer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The keys that seal values, and those of the blind index. New values use the primary key of each kind, and old ones
 * open with their own. It is safe to share between threads.
 *
 * <p>A keyring that was read from a file follows it: a change is in use within two seconds, and a bad file leaves the last
 * good keys. Every other keyring is immutable, such as a {@link #snapshot} and what the {@code with} methods return.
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

    /** Each method asks it once, and so sees one version of the file. */
    private final Supplier<LoadedKeys> current;

    Keyring(Supplier<LoadedKeys> current) {
        this.current = current;
    }

    /** One new key of each kind. */
    public static Keyring generate() {
        return of(new LoadedKeys(Keys.generate(), null));
    }

    /**
     * Reads a keyring, and follows its file. If it is wrapped, the service at its URI unwraps it, in two calls.
     *
     * @throws dev.waybill.SetupException if it cannot be read
     */
    public static Keyring fromFile(Path file) {
        return following(file, "The keyring " + file, null);
    }

    /** Like {@link #fromFile(Path)}, for a keyring that this key of a key management service has wrapped. */
    public static Keyring fromFile(Path file, Aead wrappingKey) {
        return following(file, "The keyring " + file, Objects.requireNonNull(wrappingKey));
    }

    /** Reads the keyring that an environment variable holds, or reads and follows the file that it names. */
    public static Keyring fromEnvironment(String variable) {
        return fromEnvironment(System.getenv(), variable);
    }

    /** Like {@link #fromEnvironment(String)}, with these variables. Vault's are still the process's own. */
    public static Keyring fromEnvironment(Map<String, String> environment, String variable) {
        String value = Objects.requireNonNullElse(environment.get(variable), "");
        String subject = "The keyring in " + variable;
        return value.contains("{")
                ? read(value.getBytes(UTF_8), subject, null)
                : following(KeyringFile.named(variable, value), subject, null);
    }

    public static Keyring parse(String json) {
        return read(json.getBytes(UTF_8), "The keyring", null);
    }

    public static Keyring parse(String json, Aead wrappingKey) {
        return read(json.getBytes(UTF_8), "The keyring", Objects.requireNonNull(wrappingKey));
    }

    /** Changes a keyring's file atomically, one process at a time, and returns what it now holds. */
    public static Keyring update(Path file, UnaryOperator<Keyring> change) {
        return KeyringFile.whileLocked(file, () -> {
            Keyring changed = change.apply(read(KeyringFile.read(file), "The keyring " + file, null))
                    .snapshot();
            KeyringFile.replace(file, changed.toJson());
            return changed;
        });
    }

    /** The keys as they are now, whatever happens to the file. */
    public Keyring snapshot() {
        return of(current.get());
    }

    /** Writes a new file that only its owner can read. It never replaces one. */
    public void saveAs(Path file) {
        KeyringFile.create(file, toJson());
    }

    /** The file's content. Unless the keyring is wrapped, it holds the secrets. */
    public String toJson() {
        LoadedKeys now = current.get();
        return KeyringFormat.write(now.saved(), now.wrapping());
    }

    public List<Key> keys() {
        return current.get().saved().list();
    }

    /** The URI of the key that wraps it. */
    public Optional<String> wrappedBy() {
        return Optional.ofNullable(current.get().wrapping()).map(Wrapping::uri);
    }

    /** With one more key, which is the last of its kind in {@link #keys}. Nothing uses it until it is promoted. */
    public Keyring withNewKey(Use use) {
        return with(keys -> keys.withNew(use));
    }

    public Keyring withPrimary(long id) {
        return with(keys -> keys.withPrimary(id));
    }

    /** Without a key that is not primary. {@link dev.waybill.PersonalData#usesOfKey} says whether it is still needed. */
    public Keyring without(long id) {
        return with(keys -> keys.without(id));
    }

    /** To be saved under a key in Vault, or in a service whose Tink client is registered or on the class path. */
    public Keyring wrappedBy(String keyUri) {
        return with(Wrapping.choose(keyUri));
    }

    public Keyring wrappedBy(String keyUri, Aead wrappingKey) {
        return with(new Wrapping(Objects.requireNonNull(keyUri), Objects.requireNonNull(wrappingKey)));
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
        return current.get().envelopes().seal(value, context);
    }

    @Override
    public byte[] open(String envelope, byte[] context) {
        return current.get().envelopes().open(envelope, context);
    }

    @Override
    public boolean canOpen(long keyId) {
        return current.get().held().list().stream().anyMatch(key -> key.id() == keyId && key.use() == Use.SEALING);
    }

    /** Values that differ only in case, white space or Unicode form have the same entry. */
    @Override
    public String index(String field, String value) {
        return current.get().index().primary(field, value);
    }

    @Override
    public List<String> indexes(String field, String value) {
        return current.get().index().all(field, value);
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

    private Keyring with(UnaryOperator<Keys> change) {
        LoadedKeys now = current.get();
        return of(new LoadedKeys(change.apply(now.saved()), now.wrapping()));
    }

    private Keyring with(Wrapping wrapping) {
        return of(new LoadedKeys(current.get().saved(), wrapping));
    }

    private static Keyring of(LoadedKeys keys) {
        return new Keyring(() -> keys);
    }

    private static Keyring read(byte[] content, String subject, @Nullable Aead wrappingKey) {
        return of(KeyringFormat.reader(subject, wrappingKey).apply(content));
    }

    private static Keyring following(Path file, String subject, @Nullable Aead wrappingKey) {
        return new Keyring(KeyringWatch.start(file, KeyringFormat.reader(subject, wrappingKey)));
    }

    private static byte[] utf8(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw new IllegalArgumentException("The text has half of a surrogate pair, and would not open unchanged.");
        }
        return text.getBytes(UTF_8);
    }
}
