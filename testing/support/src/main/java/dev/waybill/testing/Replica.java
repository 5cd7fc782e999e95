package dev.waybill.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A second server that follows a primary by the database's own replication, over a link that can be cut. A failover moves
 * it to the primary's port, as a virtual address would move, so the primary's object and URLs then stand for it.
 */
public abstract class Replica implements AutoCloseable {

    final TcpProxy link;

    Replica(DatabaseServer primary) throws IOException {
        link = new TcpProxy(primary.port());
    }

    /** Returns once it has all that the primary had committed at the call. */
    public abstract void catchUp();

    /** Returns once it has every acknowledged commit, and the primary acknowledges no other before it has that too. */
    public abstract void makeSynchronous();

    /** It gets nothing more, and the primary is not told. */
    public void cutOff() {
        link.silence();
    }

    /** Takes the place of the primary, which must have crashed. Returns once it accepts writes. */
    public abstract void promote() throws IOException;

    /** After a promotion, starts the old primary on another port, to show what it had committed. */
    public abstract DatabaseServer recoverOldPrimary();

    /** Stops and deletes whichever of the two servers is not the primary. */
    @Override
    public abstract void close() throws IOException;

    static void swap(Path one, Path other) throws IOException {
        Path aside = Files.move(one, one.resolveSibling("aside"));
        Files.move(other, one);
        Files.move(aside, other);
    }
}
