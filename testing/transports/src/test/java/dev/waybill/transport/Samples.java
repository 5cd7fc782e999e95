package dev.waybill.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.NewEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Events for the contract to send. */
final class Samples {

    /** Each is used as an id and as a key, and none may be taken for another. */
    private static final List<String> NAMES = List.of(
            "a", "A", "a ", " a", "\u00e1", "a\u0301", "%61", "a+b", "\"a\"", "a.*.#", "\uD83D\uDCE6", "k".repeat(255));

    private Samples() {}

    /** So many events for each of so many keys, interleaved. An id is the key, a dash and the version. */
    static List<NewEvent> series(int keys, int firstVersion, int lastVersion) {
        List<NewEvent> events = new ArrayList<>();
        for (int version = firstVersion; version <= lastVersion; version++) {
            for (int key = 0; key < keys; key++) {
                events.add(Rig.event("k" + key + "-" + version, "k" + key));
            }
        }
        return events;
    }

    /** Names and payloads that trimming, folding, parsing or decoding would change. */
    static List<NewEvent> awkward() {
        byte[] noise = new byte[300_000];
        new Random(1).nextBytes(noise);
        String json = "{ \"a\":10.50, \"a\":9223372036854775807,\n\"b\":\"\\u0000\uD83D\uDCE6\","
                + " \"c\":0.123456789012345678901234567890 }";
        List<NewEvent> payloads = List.of(
                NewEvent.json("test.json", json),
                NewEvent.bytes("test.noise", "application/octet-stream", noise),
                NewEvent.bytes("test.empty", "application/octet-stream", new byte[0]),
                NewEvent.bytes("test.text", "text/plain; charset=utf-8", "\uFEFF\0 \r\n".getBytes(UTF_8)));
        List<NewEvent> events = new ArrayList<>();
        for (String name : NAMES) {
            events.add(
                    payloads.get(events.size() % payloads.size()).withId(name).withKey(name));
        }
        return events;
    }
}
