package dev.waybill.schema;

import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.crypto.tink.KeyStatus;
import com.google.crypto.tink.KeysetHandle;
import com.google.crypto.tink.Parameters;
import com.google.crypto.tink.aead.AeadConfig;
import com.google.crypto.tink.aead.AesGcmParameters;
import com.google.crypto.tink.prf.PredefinedPrfParameters;
import com.google.crypto.tink.prf.PrfConfig;
import dev.waybill.schema.Keyring.Use;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The two Tink keysets. An id is unique across both. */
record Keys(KeysetHandle sealing, KeysetHandle index) {

    /** Without Tink's prefix, since the envelope names the key. */
    static final AesGcmParameters AES_256_GCM = Crypto.surely(() -> {
        AeadConfig.register();
        PrfConfig.register();
        return AesGcmParameters.builder()
                .setKeySizeBytes(32)
                .setIvSizeBytes(12)
                .setTagSizeBytes(16)
                .setVariant(AesGcmParameters.Variant.NO_PREFIX)
                .build();
    });

    private static final SecureRandom IDS = new SecureRandom();

    /** Its message quotes no secret. */
    static final class Unusable extends GeneralSecurityException {
        Unusable(String why) {
            super(why);
        }
    }

    interface Reader {
        KeysetHandle read(Use use) throws GeneralSecurityException;
    }

    static Keys generate() {
        KeysetHandle sealing = build(
                KeysetHandle.newBuilder().addEntry(newKey(Use.SEALING, Set.of()).makePrimary()));
        Set<Long> taken = Set.of(id(sealing.getPrimary()));
        return new Keys(
                sealing,
                build(KeysetHandle.newBuilder()
                        .addEntry(newKey(Use.INDEX, taken).makePrimary())));
    }

    /** Refuses keys of other kinds, which readers in other languages would not expect. */
    static Keys read(Reader reader) throws GeneralSecurityException {
        Keys keys = new Keys(reader.read(Use.SEALING), reader.read(Use.INDEX));
        for (Use use : Use.values()) {
            for (KeysetHandle.Entry entry : entries(keys.of(use))) {
                if (!entry.getKey().getParameters().equals(parameters(use))
                        || !entry.getStatus().equals(KeyStatus.ENABLED)) {
                    throw new Unusable("its key " + id(entry) + " is not an enabled " + parameters(use));
                }
            }
        }
        if (keys.list().stream().map(Keyring.Key::id).distinct().count()
                < keys.list().size()) {
            throw new Unusable("two of its keys have one id");
        }
        return keys;
    }

    static List<KeysetHandle.Entry> entries(KeysetHandle keyset) {
        return IntStream.range(0, keyset.size()).mapToObj(keyset::getAt).toList();
    }

    static long id(KeysetHandle.Entry entry) {
        return Integer.toUnsignedLong(entry.getId());
    }

    KeysetHandle of(Use use) {
        return use == Use.SEALING ? sealing : index;
    }

    List<Keyring.Key> list() {
        return Stream.of(Use.values())
                .flatMap(use ->
                        entries(of(use)).stream().map(entry -> new Keyring.Key(id(entry), use, entry.isPrimary())))
                .toList();
    }

    boolean has(long id) {
        return list().stream().anyMatch(key -> key.id() == id);
    }

    /** Whether both have the same secret under an id that both have. */
    boolean hasSame(long id, Keys other) {
        return entry(id).getKey().equalsKey(other.entry(id).getKey());
    }

    /** With another keyring's key, which is not primary here. */
    Keys withCopy(Keyring.Key key, Keys from) {
        KeysetHandle.Entry entry = from.entry(key.id());
        return with(
                key.use(),
                KeysetHandle.newBuilder(of(key.use()))
                        .addEntry(KeysetHandle.importKey(entry.getKey()).withFixedId(entry.getId())));
    }

    Keys withNew(Use use) {
        Set<Long> taken = list().stream().map(Keyring.Key::id).collect(toUnmodifiableSet());
        return with(use, KeysetHandle.newBuilder(of(use)).addEntry(newKey(use, taken)));
    }

    Keys withPrimary(long id) {
        Keyring.Key key = find(id);
        KeysetHandle.Builder keyset = KeysetHandle.newBuilder(of(key.use()));
        keyset.getAt(place(key)).makePrimary();
        return with(key.use(), keyset);
    }

    Keys without(long id) {
        Keyring.Key key = find(id);
        if (key.primary()) {
            throw new IllegalArgumentException("The key " + id + " is primary. Promote another first.");
        }
        return with(key.use(), KeysetHandle.newBuilder(of(key.use())).deleteAt(place(key)));
    }

    private Keyring.Key find(long id) {
        return list().stream()
                .filter(key -> key.id() == id)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("The keyring has no key " + id + ". It has "
                        + list().stream().map(Keyring.Key::id).toList() + "."));
    }

    private KeysetHandle.Entry entry(long id) {
        Keyring.Key key = find(id);
        return of(key.use()).getAt(place(key));
    }

    private int place(Keyring.Key key) {
        return entries(of(key.use())).stream().map(Keys::id).toList().indexOf(key.id());
    }

    private Keys with(Use use, KeysetHandle.Builder keyset) {
        return use == Use.SEALING ? new Keys(build(keyset), index) : new Keys(sealing, build(keyset));
    }

    private static KeysetHandle.Builder.Entry newKey(Use use, Set<Long> taken) {
        int id;
        do {
            id = IDS.nextInt(100_000_000, 1_000_000_000);
        } while (taken.contains((long) id));
        return KeysetHandle.generateEntryFromParameters(parameters(use)).withFixedId(id);
    }

    private static Parameters parameters(Use use) {
        return use == Use.SEALING ? AES_256_GCM : PredefinedPrfParameters.HMAC_SHA256_PRF;
    }

    private static KeysetHandle build(KeysetHandle.Builder keyset) {
        return Crypto.surely(keyset::build);
    }
}
