package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.waybill.spi.ChangeFeed;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * Reads as much of the binlog as shows who inserted into which table. The binlog has every change on the server, so
 * rows are skipped as they arrive, and never decoded or kept.
 */
final class BinlogDecoder {

    private static final int XID = 16;
    private static final int TABLE_MAP = 19;
    private static final int WRITE_ROWS_V1 = 23;
    private static final int WRITE_ROWS = 30;
    private static final int XA_PREPARE = 38;
    /** MySQL's binlog_transaction_compression: a whole transaction's events in one. */
    private static final int TRANSACTION_PAYLOAD = 40;
    /** MariaDB's log_bin_compress, which leaves the table's number in the clear. */
    private static final int WRITE_ROWS_COMPRESSED_V1 = 166;

    private static final int WRITE_ROWS_COMPRESSED = 169;

    private static final int HEADER_BYTES = 19;
    private static final int TABLE_NUMBER_BYTES = 6;
    private static final int PAYLOAD_SIZE_FIELD = 1;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;

    private final Inserts inserts;
    private final ChangeFeed.Signals signals;

    BinlogDecoder(ChangeFeed.Tables tables, boolean ignoreCase, ChangeFeed.Signals signals) {
        this.inserts = new Inserts(tables, ignoreCase);
        this.signals = signals;
    }

    /** Takes exactly one event from the stream. */
    void read(InputStream stream) throws IOException {
        Slice header = new Slice(stream, HEADER_BYTES);
        header.skipNBytes(4);
        int type = (int) header.number(1);
        header.skipNBytes(4);
        long length = header.number(4);
        header.skipRest();
        if (length < HEADER_BYTES) {
            throw new IOException("The server sent a binlog event that is shorter than its header.");
        }
        Slice body = new Slice(stream, length - HEADER_BYTES);
        switch (type) {
            case TABLE_MAP -> {
                long number = body.number(TABLE_NUMBER_BYTES);
                body.skipNBytes(2);
                inserts.table(number, name(body), name(body));
            }
            case WRITE_ROWS_V1, WRITE_ROWS, WRITE_ROWS_COMPRESSED_V1, WRITE_ROWS_COMPRESSED ->
                inserts.into(body.number(TABLE_NUMBER_BYTES));
            case XID, XA_PREPARE -> {
                inserts.commit(signals::published, signals::changed);
                inserts.forgetNumbers();
            }
            case TRANSACTION_PAYLOAD -> readPayload(body);
            default -> {}
        }
        body.skipRest();
    }

    private void readPayload(Slice body) throws IOException {
        long size = 0;
        boolean compressed = false;
        for (long field = body.packedNumber(); field != 0; field = body.packedNumber()) {
            Slice value = new Slice(body, body.packedNumber());
            if (field == PAYLOAD_SIZE_FIELD) {
                size = value.packedNumber();
            } else if (field == COMPRESSION_FIELD) {
                compressed = value.packedNumber() == ZSTD;
            }
            value.skipRest();
        }
        Slice payload = new Slice(body, size);
        try (InputStream events =
                new BufferedInputStream(compressed ? new ZstdInputStreamNoFinalizer(payload) : payload)) {
            while (hasMore(events)) {
                read(events);
            }
        }
    }

    private static boolean hasMore(InputStream stream) throws IOException {
        stream.mark(1);
        boolean more = stream.read() >= 0;
        stream.reset();
        return more;
    }

    private static String name(Slice body) throws IOException {
        int length = (int) body.number(1);
        byte[] name = body.readNBytes(length);
        if (body.read() != 0) {
            throw new EOFException("The server sent a table's name that is cut short.");
        }
        return new String(name, UTF_8);
    }
}
