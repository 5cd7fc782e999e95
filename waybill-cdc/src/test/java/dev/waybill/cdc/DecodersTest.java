package dev.waybill.cdc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdIOException;
import dev.waybill.spi.ChangeFeed.Tables;
import dev.waybill.testing.ParserCheck;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories, written as each server would write them, against what they should report. */
class DecodersTest {

    private static final Tables TABLES = new Tables("Büro", "waybill_");
    private static final List<String> SCHEMAS = List.of("Büro", "Büro", "büro", "Büro2");
    private static final List<String> NAMES =
            List.of("waybill_outbox", "waybill_pending", "waybill_log", "waybill_outbox2", "outbox");

    private record Change(int number, String schema, String table, boolean insert, int rowBytes) {
        byte[] row() {
            byte[] row = new byte[rowBytes];
            new Random(rowBytes).nextBytes(row);
            return row;
        }

        boolean inserts(String name) {
            return insert && schema.equals(TABLES.schema()) && table.equals(name);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theWalGivesEachCommitWithItsWholeId(long seed) throws IOException {
        Random random = new Random(seed);
        // Either side of where the low half wraps.
        long near = seed << 32;
        Reports reports = new Reports();
        WalDecoder decoder = new WalDecoder(TABLES, near, reports);
        List<String> expected = new ArrayList<>();
        for (long end = 1; end <= 500; end++) {
            long transaction = near + random.nextInt();
            List<Change> changes = changes(random);
            for (byte[] message : wal(changes, transaction, end)) {
                assertThat(decoder.read(message)).isFalse();
            }
            expected.addAll(reportsOf(changes, "published " + transaction));
            assertThat(decoder.position()).isEqualTo(end);
        }
        assertThat(reports.commits).hasSizeGreaterThan(50).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theBinlogGivesEachCommitCompressedOrNot(long seed) throws IOException {
        Random random = new Random(seed);
        Reports reports = new Reports();
        BinlogDecoder decoder = new BinlogDecoder(TABLES, false, reports);
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            List<Change> changes = changes(random);
            readAll(decoder, binlog(changes, random));
            expected.addAll(reportsOf(changes, "published"));
        }
        assertThat(reports.commits).hasSizeGreaterThan(50).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void damageEndsInAnIoExceptionOrInNothing(long seed) {
        Random random = new Random(seed);
        int refused = 0;
        for (int i = 0; i < 500; i++) {
            try {
                readAll(
                        new BinlogDecoder(TABLES, false, new Reports()),
                        damage(binlog(changes(random), random), random));
            } catch (IOException e) {
                refused++;
            }
            try {
                WalDecoder decoder = new WalDecoder(TABLES, 0, new Reports());
                for (byte[] message : wal(changes(random), 1, 1)) {
                    decoder.read(damage(message, random));
                }
            } catch (IOException e) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 990);
    }

    @Test
    void noMessageTakesMuchToReadOrRefuse() throws Exception {
        Random random = new Random(4);
        List<Change> changes = Stream.generate(() -> changes(random))
                .limit(3)
                .flatMap(List::stream)
                .toList();
        ParserCheck.refusingWith(IOException.class, text -> {
                    try {
                        readAll(new BinlogDecoder(TABLES, false, new Reports()), text.getBytes(ISO_8859_1));
                    } catch (ZstdIOException clearEnough) {
                        assertThat(clearEnough).message().isNotBlank();
                    }
                })
                .survivesDamageTo(binlogs(changes, random));
        ParserCheck.refusingWith(
                        IOException.class,
                        text -> new WalDecoder(TABLES, 0, new Reports()).read(text.getBytes(ISO_8859_1)))
                .survivesDamageTo(wal(changes, 1, 1).stream()
                        .map(message -> new String(message, ISO_8859_1))
                        .toArray(String[]::new));
    }

    private static String[] binlogs(List<Change> changes, Random random) throws IOException {
        String[] samples = new String[6];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = new String(binlog(changes, random), ISO_8859_1);
        }
        return samples;
    }

    private static List<Change> changes(Random random) {
        List<Change> changes = new ArrayList<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            // Few numbers, so that they are used again for other tables.
            changes.add(new Change(
                    random.nextInt(4) * 0x30000001,
                    pick(SCHEMAS, random),
                    pick(NAMES, random),
                    random.nextBoolean(),
                    random.nextInt(300)));
        }
        return changes;
    }

    private static List<String> reportsOf(List<Change> changes, String published) {
        List<String> reports = new ArrayList<>();
        if (changes.stream().anyMatch(change -> change.inserts("waybill_outbox"))) {
            reports.add(published);
        }
        if (changes.stream().anyMatch(change -> change.inserts("waybill_pending"))) {
            reports.add("changed");
        }
        return reports;
    }

    private static List<byte[]> wal(List<Change> changes, long transaction, long end) {
        List<byte[]> messages = new ArrayList<>();
        messages.add(bytes(message('B').putLong(end).putLong(0).putInt((int) transaction)));
        for (Change change : changes) {
            byte[] names = (change.schema() + '\0' + change.table() + '\0').getBytes(UTF_8);
            messages.add(bytes(message('R').putInt(change.number()).put(names).put(change.row())));
            messages.add(bytes(
                    message(change.insert() ? 'I' : 'D').putInt(change.number()).put(change.row())));
        }
        messages.add(bytes(message('C').put((byte) 0).putLong(0).putLong(end).putLong(0)));
        return messages;
    }

    private static ByteBuffer message(char kind) {
        return ByteBuffer.allocate(1000).put((byte) 'w').put(new byte[24]).put((byte) kind);
    }

    private static byte[] binlog(List<Change> changes, Random random) {
        ByteArrayOutputStream events = new ByteArrayOutputStream();
        for (Change change : changes) {
            ByteBuffer map = body().putInt(change.number()).putInt(0);
            for (String name : List.of(change.schema(), change.table())) {
                map.put((byte) name.getBytes(UTF_8).length)
                        .put(name.getBytes(UTF_8))
                        .put((byte) 0);
            }
            events.writeBytes(event(19, map.put(change.row())));
            int type = pick(change.insert() ? List.of(23, 30, 166, 169) : List.of(24, 25, 31, 32, 167, 200), random);
            events.writeBytes(
                    event(type, body().putInt(change.number()).putInt(0).put(change.row())));
        }
        events.writeBytes(event(pick(List.of(16, 38), random), body().putLong(7)));
        if (random.nextBoolean()) {
            return events.toByteArray();
        }
        byte[] packed = Zstd.compress(events.toByteArray());
        // The fields: zstd, one that is not known yet, the size, and their end. A checksum follows the payload.
        ByteBuffer payload = body().put(new byte[] {2, 1, 0, 9, 2, 5, 5, 1, 3, (byte) 252});
        return event(
                40,
                payload.putShort((short) packed.length)
                        .put((byte) 0)
                        .put(packed)
                        .putInt(-1));
    }

    private static ByteBuffer body() {
        return ByteBuffer.allocate(5000).order(LITTLE_ENDIAN);
    }

    private static byte[] event(int type, ByteBuffer body) {
        return bytes(body().putInt(0)
                .put((byte) type)
                .putInt(1)
                .putInt(19 + body.position())
                .put(new byte[6])
                .put(bytes(body)));
    }

    private static void readAll(BinlogDecoder decoder, byte[] events) throws IOException {
        ByteArrayInputStream stream = new ByteArrayInputStream(events);
        while (stream.available() > 0) {
            decoder.read(stream);
        }
    }

    private static byte[] damage(byte[] bytes, Random random) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
        return random.nextInt(3) == 0 ? Arrays.copyOf(bytes, random.nextInt(bytes.length)) : bytes;
    }

    private static byte[] bytes(ByteBuffer written) {
        byte[] bytes = new byte[written.position()];
        written.get(0, bytes);
        return bytes;
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
