package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.crashtest.check.Privacy.Outcome;
import dev.waybill.crashtest.workload.People.Party;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one reader got for people's names, in a file that no rollback undoes. */
public record Readings(Path folder, String reader) {

    /** The header that says when billing's inbox was handed the message. */
    static final String ARRIVED = "arrived";

    public static Path fileIn(Path folder) {
        return folder.resolve("readings.txt");
    }

    /** The library opened the names at some time since they arrived, or else since they were made. */
    void ofListener(Event<String> event) {
        String tenant = Tenants.current();
        String arrived = event.headers().get(ARRIVED);
        for (Party party : People.in(event.payload())) {
            long from = arrived == null ? party.madeAt() : Long.parseLong(arrived);
            add(tenant, Entry.idOf(tenant, event), party, from, outcomeOf(party));
        }
    }

    void add(String tenant, String event, Party party, long from, Outcome outcome) {
        String subject = Tenants.qualify(tenant, party.id());
        append(fileIn(folder), reader, event, subject, party.madeAt(), from, SharedClock.nanos(), outcome);
    }

    static Outcome outcomeOf(Party opened) {
        if (opened.name() == null) {
            return Outcome.NULL;
        }
        return opened.rightName().equals(opened.name()) ? Outcome.VALUE : Outcome.BROKEN;
    }

    /** A line that a kill has cut short lacks its semicolon, and spoils no other. */
    static void append(Path file, Object... fields) {
        String line = Stream.of(fields).map(String::valueOf).collect(Collectors.joining(" ", "\n", ";"));
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
            out.write(line.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
