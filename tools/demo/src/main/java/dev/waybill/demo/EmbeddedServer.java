package dev.waybill.demo;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;

/** A temporary PostgreSQL. A {@link ServerKeeper} process owns it, and so can remove it even if this one is killed. */
final class EmbeddedServer implements AutoCloseable {

    private static final Duration START_DEADLINE = Duration.ofMinutes(2);
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(30);

    private final String password = UUID.randomUUID().toString();
    private final Path directory = Files.createTempDirectory("waybill-demo-");
    private final Child keeper;

    EmbeddedServer() throws IOException {
        try {
            ProcessBuilder command = new ProcessBuilder(KeeperCommand.in(directory));
            command.environment().put(ServerKeeper.PASSWORD_VARIABLE, password);
            keeper = new Child(command);
        } catch (IOException | RuntimeException e) {
            Folders.delete(directory);
            throw e;
        }
    }

    Database awaitDatabase() throws InterruptedException {
        Optional<String> port = keeper.awaitReady(START_DEADLINE);
        if (port.isEmpty()) {
            throw CommandFailure.failed(
                    "The temporary PostgreSQL did not start (" + keeper.lastWords() + "). Give --url to use another.");
        }
        return new Database(ServerKeeper.url(Integer.parseInt(port.get())), "postgres", password);
    }

    @Override
    public void close() throws IOException {
        keeper.dismiss();
        keeper.awaitExit(STOP_DEADLINE);
        Folders.delete(directory);
    }
}
