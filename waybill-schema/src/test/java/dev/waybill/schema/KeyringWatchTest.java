package dev.waybill.schema;

import static dev.waybill.schema.KeyringTest.newest;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.crypto.tink.Aead;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring.Use;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Most of these tests make the checks themselves, and so wait for none. */
class KeyringWatchTest {

    private final Keyring first = Keyring.generate();
    private final long firstKey = newest(first, Use.SEALING);
    private final Keyring added = first.withNewKey(Use.SEALING);
    private final long secondKey = newest(added, Use.SEALING);
    private final Keyring promoted = added.withPrimary(secondKey);

    @TempDir
    Path folder;

    private Path file;
    private KeyringWatch watch;
    private Keyring following;

    @BeforeEach
    void saveFirst() {
        file = folder.resolve("keyring.json");
        first.saveAs(file);
        watch = new KeyringWatch(file, KeyringFormat.reader("The keyring", null));
        following = new Keyring(watch);
    }

    @Test
    void eachStepOfARotationIsTakenUpAndSnapshotsStay() throws IOException {
        String old = following.seal("old", "");
        Keyring snapshot = following.snapshot();
        Keyring derived = following.withNewKey(Use.INDEX);
        Keyring updated = Keyring.update(file, keys -> keys);

        change(added.toJson());
        assertThat(following.open(promoted.seal("early", ""), "")).isEqualTo("early");
        assertThat(following.seal("", "")).contains(":" + firstKey + ":");

        change(promoted.toJson());
        assertThat(following.seal("", "")).contains(":" + secondKey + ":");
        assertThat(following.open(old, "")).isEqualTo("old");

        change(promoted.without(firstKey).toJson());
        assertThatThrownBy(() -> following.open(old, "")).hasMessageContaining("needs the key " + firstKey);
        assertThat(List.of(snapshot, derived, updated))
                .allMatch(keys -> keys.canOpen(firstKey) && !keys.canOpen(secondKey));
    }

    @Test
    void aPrimaryKeyThatTheFileLosesStillOpensAndIsNeverSavedAgain() throws IOException {
        change(promoted.toJson());
        String sealed = following.seal("new", "");

        try (LogCapture log = new LogCapture()) {
            change(first.toJson());
            change(first.withNewKey(Use.INDEX).toJson());
            assertThat(log.text()).containsOnlyOnce("has lost the key " + secondKey);
        }

        assertThat(following.open(sealed, "")).isEqualTo("new");
        assertThat(following.seal("", "")).contains(":" + firstKey + ":");
        assertThat(following.toJson()).isEqualTo(Files.readString(file));
    }

    @Test
    void aCallerThatHoldsAnEntryStillFindsItsIndexKeyAfterThatHasGone() throws IOException {
        String plain = following.index("taxId", "T1");
        Keyring more = first.withNewKey(Use.INDEX);
        Keyring rotated = more.withPrimary(newest(more, Use.INDEX));

        change(rotated.toJson());
        change(rotated.without(newest(first, Use.INDEX)).toJson());

        assertThat(following.indexes("taxId", "T1")).contains(plain);
        assertThat(following.index("taxId", "T1")).isEqualTo(rotated.index("taxId", "T1"));
        assertThat(following.keys()).hasSize(2);
    }

    @Test
    void aBadFileKeepsTheLastKeysAndIsLoggedOnce() throws IOException {
        Keyring stranger = Keyring.generate();
        String sameId = stranger.toJson().replace("" + newest(stranger, Use.SEALING), "" + firstKey);
        Map<String, String> causes = Map.of(
                "",
                "not a Waybill keyring",
                promoted.toJson().substring(0, 300),
                "is not JSON",
                promoted.toJson().replace("ENABLED", "DISABLED"),
                "is damaged",
                stranger.toJson(),
                "another keyring",
                sameId,
                "another keyring");

        for (Map.Entry<String, String> each : causes.entrySet()) {
            Files.writeString(file, each.getKey());
            assertRefusedOnce(each.getValue());
            change(first.toJson());
        }
        Files.delete(file);
        assertRefusedOnce("no such file");

        change(promoted.toJson());
        assertThat(following.keys()).isEqualTo(promoted.keys());
    }

    @Test
    void aServiceThatIsAwayIsAskedEverMoreSlowlyAndAnUnchangedFileNever() throws IOException {
        AtomicInteger reads = new AtomicInteger();
        AtomicBoolean away = new AtomicBoolean();
        Function<byte[], LoadedKeys> reader = KeyringFormat.reader("The keyring", null);
        watch = new KeyringWatch(file, content -> {
            reads.incrementAndGet();
            if (away.get()) {
                throw new SetupException("It is away.");
            }
            return reader.apply(content);
        });
        check(10);
        assertThat(reads).hasValue(1);

        away.set(true);
        Files.writeString(file, added.toJson());
        check(160);
        assertThat(reads.get()).isBetween(10, 16);

        away.set(false);
        check(16);
        assertThat(new Keyring(watch).keys()).isEqualTo(added.keys());
    }

    @Test
    void theChecksDoNotKeepAKeyringAlive() {
        WeakReference<KeyringWatch> dropped =
                new WeakReference<>(KeyringWatch.start(file, KeyringFormat.reader("The keyring", null)));

        Wait.until(() -> {
            System.gc();
            return dropped.get() == null;
        });
    }

    @Nested
    class InRunningNodes extends Nodes {

        @Test
        void aFileThatIsRenamedOrRelinkedIsTakenUpAndNoUnwrappingHoldsEventsUp() throws Exception {
            SlowService service = new SlowService(KeyringTest.newAead(), new Semaphore(2));
            Path mounted = Files.createSymbolicLink(folder.resolve("mounted.json"), Path.of("..data/keyring.json"));
            mount("..1", first.wrappedBy("slow://k", service));
            Waybill node = start(builder ->
                    builder.schemas(schemas(Keyring.fromFile(mounted, service))).listener(reader()));
            Keyring byVariable = Keyring.fromEnvironment(Map.of("K", file.toString()), "K");

            try {
                Keyring.update(file, keys -> promoted);
                mount("..2", promoted.wrappedBy("slow://k", service));
                Wait.until(service.answers()::hasQueuedThreads);
                publish(node, NewEvent.json(ISSUED, invoice("T1")));
                awaitReceived(invoice("T1"));
            } finally {
                service.answers().release(100);
            }
            Wait.until(() -> byVariable.keys().equals(promoted.keys()));
            Wait.until(() -> {
                publish(node, NewEvent.json(ISSUED, invoice("T2")));
                return stored().contains("$sealed:1:" + secondKey + ":");
            });

            Wait.untilAsserted(() -> assertThat(received).contains(invoice("T2")));
            assertThat(stored()).contains("$sealed:1:" + firstKey + ":");
        }

        /** As Kubernetes changes a mounted secret. */
        private void mount(String version, Keyring keys) throws IOException {
            keys.saveAs(Files.createDirectory(folder.resolve(version)).resolve("keyring.json"));
            Path link = Files.createSymbolicLink(folder.resolve("..data_tmp"), Path.of(version));
            Files.move(link, folder.resolve("..data"), ATOMIC_MOVE);
        }
    }

    private record SlowService(Aead key, Semaphore answers) implements Aead {

        @Override
        public byte[] encrypt(byte[] plaintext, byte[] context) throws GeneralSecurityException {
            return key.encrypt(plaintext, context);
        }

        @Override
        public byte[] decrypt(byte[] ciphertext, byte[] context) throws GeneralSecurityException {
            answers.acquireUninterruptibly();
            return key.decrypt(ciphertext, context);
        }
    }

    private void assertRefusedOnce(String cause) {
        try (LogCapture log = new LogCapture()) {
            check(5);
            assertThat(log.text().lines().filter(line -> line.contains(file.toString())))
                    .singleElement()
                    .asString()
                    .contains("WARN", cause);
        }
        assertThat(first.open(following.seal("x", ""), "")).isEqualTo("x");
    }

    private void change(String json) throws IOException {
        Files.writeString(file, json);
        watch.check();
    }

    private void check(int times) {
        for (int i = 0; i < times; i++) {
            watch.check();
        }
    }
}
