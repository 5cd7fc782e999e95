package dev.waybill.schema;

import dev.waybill.SetupException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The last good keys of a file. It compares the content and not the time or the inode, so it does not matter how the file is
 * swapped, or on which file system. Only {@link #get} is called from other threads, and it never waits.
 */
final class KeyringWatch implements Supplier<LoadedKeys> {

    private static final Logger log = LoggerFactory.getLogger(KeyringWatch.class);

    private static final int INTERVAL_SECONDS = 1;
    private static final int MAX_CHECKS_SKIPPED = 15;
    private static final ScheduledThreadPoolExecutor CHECKS = newExecutor();

    private final Path file;
    private final Function<byte[], LoadedKeys> reader;
    private volatile LoadedKeys keys;
    private byte[] taken;

    /** The content that was last refused, which is empty for a file that could not be read. */
    private byte @Nullable [] refused;

    private int backoff;
    private int checksToSkip;

    KeyringWatch(Path file, Function<byte[], LoadedKeys> reader) {
        this.file = file;
        this.reader = reader;
        this.taken = KeyringFile.read(file);
        this.keys = reader.apply(taken);
    }

    /** Reads the file now, and again for as long as the result is in use. A pipe can be read only once. */
    static KeyringWatch start(Path file, Function<byte[], LoadedKeys> reader) {
        KeyringWatch watch = new KeyringWatch(file, reader);
        if (Files.isRegularFile(file)) {
            schedule(new WeakReference<>(watch));
        }
        return watch;
    }

    @Override
    public LoadedKeys get() {
        return keys;
    }

    void check() {
        byte[] content = {};
        try {
            content = KeyringFile.read(file);
            if (!Arrays.equals(content, taken)) {
                if (Arrays.equals(content, refused) && checksToSkip-- > 0) {
                    return;
                }
                take(reader.apply(content));
                taken = content;
            } else if (refused != null) {
                log.info("The keyring {} is as it was again.", file);
            }
            refused = null;
        } catch (RuntimeException | LinkageError e) {
            refuse(content, e);
        }
    }

    private void take(LoadedKeys next) {
        List<Keyring.Key> common = next.saved().list().stream()
                .filter(key -> keys.held().has(key.id()))
                .toList();
        // Each step of a rotation leaves some key in place. To seal with a stranger's would lose the values with its
        // file.
        if (common.isEmpty() || !common.stream().allMatch(key -> next.saved().hasSame(key.id(), keys.held()))) {
            throw new SetupException("The file is now another keyring, which does not share the keys in use. Put the"
                    + " right one back, or restart to change over.");
        }
        long sealedWith = Keys.id(keys.saved().sealing().getPrimary());
        keys = keys.followedBy(next);
        log.info("Took up the changed keyring {}: {}", file, next.saved().list());
        if (!next.saved().has(sealedWith)) {
            log.warn(
                    "The keyring {} has lost the key {}, with which this process sealed until now. The process keeps it"
                            + " for opening until it ends. Run `waybill keys verify` before that.",
                    file,
                    sealedWith);
        }
    }

    /** It is tried again ever more slowly, since a key management service may be the cause. */
    private void refuse(byte[] content, Throwable why) {
        if (Arrays.equals(content, refused)) {
            backoff = Math.min(2 * backoff + 1, MAX_CHECKS_SKIPPED);
        } else {
            log.warn(
                    "The keyring {} was not taken up, and its last good keys stay in use. {}",
                    file,
                    why instanceof SetupException ? why.getMessage() : why.toString());
            refused = content;
            backoff = 0;
        }
        checksToSkip = backoff;
    }

    /** A keyring is never closed, so the checks end when it is garbage. */
    @SuppressWarnings("FutureReturnValueIgnored") // A check logs its own failures.
    private static void schedule(WeakReference<KeyringWatch> reference) {
        Runnable round = () -> {
            KeyringWatch watch = reference.get();
            if (watch != null) {
                schedule(reference);
                watch.check();
            }
        };
        CHECKS.schedule(round, INTERVAL_SECONDS, TimeUnit.SECONDS);
    }

    /** One thread for all keyrings, which ends after the last. */
    private static ScheduledThreadPoolExecutor newExecutor() {
        ScheduledThreadPoolExecutor executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(null, task, "waybill-keyring", 0, false);
            thread.setDaemon(true);
            return thread;
        });
        executor.setKeepAliveTime(INTERVAL_SECONDS, TimeUnit.SECONDS);
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }
}
