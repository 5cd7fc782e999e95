package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;

/**
 * Latin-1 that reads only the start of each line, for the heads of responses. HttpCore limits a line and the number of lines, but
 * not their sum, so limits that admit ordinary sites would let each stalled call hold a megabyte. The headers that matter are short.
 */
final class ShortLines extends Charset {

    static final int KEPT_CHARS = 120;

    ShortLines() {
        super("x-waybill-short-lines", null);
    }

    @Override
    public boolean contains(Charset other) {
        return equals(other);
    }

    @Override
    public CharsetEncoder newEncoder() {
        return ISO_8859_1.newEncoder();
    }

    @Override
    public CharsetDecoder newDecoder() {
        return new CharsetDecoder(this, 1, 1) {
            private int column;

            @Override
            protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
                while (in.hasRemaining() && out.hasRemaining()) {
                    char next = (char) (in.get() & 0xFF);
                    column = next == '\n' ? 0 : column + 1;
                    if (column <= KEPT_CHARS) {
                        out.put(next);
                    }
                }
                return in.hasRemaining() ? CoderResult.OVERFLOW : CoderResult.UNDERFLOW;
            }
        };
    }
}
