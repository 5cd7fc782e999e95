package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.spi.ChangeFeed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** Reads as much of the replication protocol, and of pgoutput's version 1, as shows who inserted into which table. */
final class WalDecoder {

    private final Inserts inserts;
    private final ChangeFeed.Signals signals;
    private long near;
    private long transaction;
    private long position;

    WalDecoder(ChangeFeed.Tables tables, long nearTransaction, ChangeFeed.Signals signals) {
        this.inserts = new Inserts(tables, false);
        this.near = nearTransaction;
        this.signals = signals;
    }

    /** How far the WAL has been read. */
    long position() {
        return position;
    }

    /** The stream has only the low half of a transaction's id. The high half comes from an id that is near it. */
    void near(long nearTransaction) {
        near = nearTransaction;
    }

    /** Returns whether the server asks for an answer. */
    boolean read(byte[] bytes) throws IOException {
        ByteBuffer message = ByteBuffer.wrap(bytes);
        try {
            byte kind = message.get();
            if (kind == 'k') {
                position = Math.max(position, message.getLong());
                skipLongs(message, 1);
                return message.get() != 0;
            }
            if (kind == 'w') {
                skipLongs(message, 3);
                readChange(message);
            }
            return false;
        } catch (BufferUnderflowException e) {
            throw new IOException("The server sent a replication message that is cut short.", e);
        }
    }

    private void readChange(ByteBuffer message) {
        switch (message.get()) {
            case 'B' -> {
                skipLongs(message, 2);
                int distance = message.getInt() - (int) near;
                transaction = near + distance;
            }
            case 'R' -> inserts.table(message.getInt(), text(message), text(message));
            case 'I' -> inserts.into(message.getInt());
            case 'C' -> {
                message.get();
                skipLongs(message, 1);
                position = Math.max(position, message.getLong());
                inserts.commit(() -> signals.published(transaction), signals::changed);
            }
            default -> {}
        }
    }

    private static void skipLongs(ByteBuffer message, int count) {
        for (int i = 0; i < count; i++) {
            message.getLong();
        }
    }

    private static String text(ByteBuffer message) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte next = message.get(); next != 0; next = message.get()) {
            text.write(next);
        }
        return text.toString(UTF_8);
    }
}
