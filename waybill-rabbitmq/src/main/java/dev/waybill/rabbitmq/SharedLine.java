package dev.waybill.rabbitmq;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The one connection of a source's readers, replaced when it is lost. It never publishes, so no alarm blocks it. */
final class SharedLine {

    private final RabbitMq broker;
    private final @Nullable Partitions partitions;
    private final Object declaring = new Object();
    private volatile @Nullable Line declaredOn;
    private @Nullable Line line;
    private boolean closed;

    SharedLine(RabbitMq broker, @Nullable Partitions partitions) {
        this.broker = broker;
        this.partitions = partitions;
    }

    /** With the partitions declared, if there are any. */
    Line get() throws IOException {
        Line current = current();
        if (partitions != null) {
            synchronized (declaring) {
                if (declaredOn != current) {
                    partitions.declareQueues(current);
                    declaredOn = current;
                }
            }
        }
        return current;
    }

    /** Has the partitions declared again, because one may have been deleted. */
    void doubtPartitions() {
        declaredOn = null;
    }

    void close() {
        Line last;
        synchronized (this) {
            closed = true;
            last = line;
        }
        if (last != null) {
            last.close();
        }
    }

    private synchronized Line current() throws IOException {
        if (closed) {
            throw new IOException("The source is closed.");
        }
        if (line == null || line.isOver()) {
            line = broker.line("inbox");
        }
        return line;
    }
}
