package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.waybill.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.function.Supplier;

/** Reading and writing a keyring's file. A crash leaves the old file or the new one, and only its owner can read either. */
final class KeyringFile {

    private static final int MAX_BYTES = 1 << 20;

    private KeyringFile() {}

    static byte[] read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(MAX_BYTES + 1);
            if (content.length > MAX_BYTES) {
                throw new SetupException(file + " is larger than 1 MiB, and so is no keyring.");
            }
            return content;
        } catch (IOException e) {
            throw FileErrors.cannot("read the keyring", file, e);
        }
    }

    /** The file that a variable names. The value is never quoted, as it may be the secret in some other form. */
    static Path named(String variable, String value) {
        if (value.isBlank()) {
            throw new SetupException(variable + " is not set. Set it to a keyring's JSON, or to the path of its file.");
        }
        try {
            if (Files.isReadable(Path.of(value.strip()))) {
                return Path.of(value.strip());
            }
        } catch (InvalidPathException noPath) {
            // It gets the same answer as a path that leads nowhere.
        }
        throw new SetupException(variable + " is neither a keyring's JSON nor the path of a file that can be read.");
    }

    static void create(Path file, String content) {
        write(file, file.toAbsolutePath(), content, (draft, target) -> {
            try {
                // Unlike a move, this cannot replace a file that appears meanwhile.
                Files.createLink(target, draft);
            } catch (FileAlreadyExistsException e) {
                throw e;
            } catch (UnsupportedOperationException | FileSystemException noLinksHere) {
                Files.move(draft, target);
            }
        });
    }

    static void replace(Path file, String content) {
        write(file, real(file), content, (draft, target) -> {
            // The application must still read it after root has changed it.
            if (!Files.getOwner(draft).equals(Files.getOwner(target))) {
                Files.setOwner(draft, Files.getOwner(target));
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        });
    }

    /** Two changes at once would lose a key. The lock is on a file that stays, since the keyring itself is replaced. */
    static synchronized <T> T whileLocked(Path file, Supplier<T> work) {
        Path target = real(file);
        try (FileChannel channel =
                        FileChannel.open(target.resolveSibling("." + target.getFileName() + ".lock"), CREATE, WRITE);
                FileLock unused = channel.lock()) {
            return work.get();
        } catch (IOException e) {
            throw FileErrors.cannot("lock the keyring", file, e);
        }
    }

    private interface Placing {
        void place(Path draft, Path target) throws IOException;
    }

    private static void write(Path file, Path target, String content, Placing placing) {
        Path folder = Objects.requireNonNullElse(target.getParent(), target);
        try {
            // A temporary file is its owner's alone from the start.
            Path draft = Files.createTempFile(folder, ".keyring", ".tmp");
            try {
                try (FileChannel channel = FileChannel.open(draft, WRITE)) {
                    for (ByteBuffer bytes = UTF_8.encode(content); bytes.hasRemaining(); ) {
                        channel.write(bytes);
                    }
                    channel.force(true);
                }
                placing.place(draft, target);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (FileAlreadyExistsException e) {
            throw new SetupException(
                    file + " exists. Replacing a keyring would lose what it has sealed, so it stays.", e);
        } catch (IOException e) {
            throw FileErrors.cannot("write the keyring", file, e);
        }
        syncIfPossible(folder);
    }

    private static void syncIfPossible(Path folder) {
        try (FileChannel channel = FileChannel.open(folder, READ)) {
            channel.force(true);
        } catch (IOException notOnThisSystem) {
            // Windows cannot open a folder.
        }
    }

    private static Path real(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException e) {
            throw FileErrors.cannot("read the keyring", file, e);
        }
    }
}
