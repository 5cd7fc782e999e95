package dev.waybill.cdc;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The next so many bytes of a stream, with the binlog's kinds of number. Closing it leaves the stream open. */
final class Slice extends InputStream {

    private static final int TWO_BYTES = 252;
    private static final int THREE_BYTES = 253;
    private static final int EIGHT_BYTES = 254;

    private final InputStream stream;
    private long left;

    Slice(InputStream stream, long length) {
        this.stream = stream;
        this.left = Math.max(0, length);
    }

    @Override
    public int read() throws IOException {
        if (left == 0) {
            return -1;
        }
        left--;
        return present(stream.read());
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (length == 0 || left == 0) {
            return length == 0 ? 0 : -1;
        }
        int count = present(stream.read(buffer, offset, (int) Math.min(length, left)));
        left -= count;
        return count;
    }

    /** Unsigned, with the lowest byte first. */
    long number(int bytes) throws IOException {
        long number = 0;
        for (int i = 0; i < bytes; i++) {
            number |= (long) present(read()) << (Byte.SIZE * i);
        }
        return number;
    }

    long packedNumber() throws IOException {
        int first = present(read());
        return switch (first) {
            case TWO_BYTES -> number(2);
            case THREE_BYTES -> number(3);
            case EIGHT_BYTES -> number(8);
            default -> first;
        };
    }

    void skipRest() throws IOException {
        skipNBytes(left);
    }

    private static int present(int result) throws EOFException {
        if (result < 0) {
            throw new EOFException("The server sent a binlog event that is cut short.");
        }
        return result;
    }
}
