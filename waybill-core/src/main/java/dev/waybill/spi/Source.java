package dev.waybill.spi;

import dev.waybill.Intake;
import java.util.List;

/** Where an {@link dev.waybill.Inbox} gets its messages. It acknowledges one only after the intake has returned. */
public interface Source extends AutoCloseable {

    /** Returns at once. The source connects and reconnects in the background, until it is closed. */
    void start(Intake intake);

    /** What the node calls. Override it in a source that needs checkpoints, and in one that wraps another. */
    default void start(Intake intake, Checkpoints checkpoints) {
        start(intake);
    }

    /** Tries the connection, and throws what is wrong with it. */
    void check() throws Exception;

    /** One sentence for each thing that is in the way now, from memory. They join the node's health. */
    List<String> problems();

    /** Called by the node as it closes, while the intake still works. The source may never have been started. */
    @Override
    void close();
}
