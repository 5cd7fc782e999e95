package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.crashtest.check.Privacy.Outcome;
import dev.waybill.crashtest.workload.People.Party;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** A relay's destination that keeps people's envelopes in a file, where no erasure can remove them. */
public record Archive(Path folder) implements Destination {

    public static Path fileIn(Path folder) {
        return folder.resolve("copies.txt");
    }

    /** The copies in so many bytes at the file's end. */
    public List<Copy> latest(long bytes) throws IOException {
        try (InputStream in = Files.newInputStream(fileIn(folder))) {
            in.skipNBytes(Math.max(0, Files.size(fileIn(folder)) - bytes));
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .filter(line -> line.endsWith(";"))
                    .map(line -> Copy.parse(line.substring(0, line.length() - 1)))
                    .toList();
        }
    }

    @Override
    public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
        events.forEach(this::keep);
        return Collections.nCopies(events.size(), Receipt.CONFIRMED);
    }

    @Override
    public void check() {}

    @Override
    public void close() {}

    private void keep(Event<byte[]> event) {
        String tenant = Objects.requireNonNullElse(event.tenant(), "");
        String name = Entry.idOf(event);
        List<Party> people = People.in(new String(event.payload(), UTF_8));
        for (int i = 0; i < people.size(); i++) {
            Party party = people.get(i);
            boolean erased = "$erased".equals(party.name());
            new Readings(folder, "archive")
                    .add(tenant, name, party, party.madeAt(), erased ? Outcome.NULL : Outcome.SEALED);
            if (!erased) {
                String place = String.join(",", event.source(), event.id(), event.type(), "/people/" + i + "/name");
                String envelope = String.valueOf(party.name());
                Readings.append(fileIn(folder), new Copy(tenant, name, party.id(), party.madeAt(), envelope, place));
            }
        }
    }
}
