package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.ExternalEvent;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;

/** The outside world: a file to which every node appends its calls. No rollback and no kill undoes a line. */
public final class Receiver {

    private final Path file;

    public Receiver(Path folder) {
        this.file = fileIn(folder);
    }

    public static Path fileIn(Path folder) {
        return folder.resolve("receiver.txt");
    }

    public void call(ExternalEvent<String> event) throws IOException {
        String line = String.join(
                " ",
                "external",
                Entry.idOf(Tenants.current(), event),
                Entry.accountOf(Tenants.current(), event),
                Long.toString(Amounts.read(event.payload())),
                Long.toString(SharedClock.millis()),
                event.idempotencyKey());
        // One write in append mode is atomic, and unlike a channel a stream ignores interrupts.
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write((line + "\n").getBytes(UTF_8));
        }
    }
}
