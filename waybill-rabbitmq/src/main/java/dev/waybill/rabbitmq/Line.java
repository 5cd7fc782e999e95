package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Address;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which opens at its first use and never again. The client's recovery is off, because it restarts a
 * channel's sequence numbers unseen, and confirms would then match the wrong messages.
 */
final class Line implements AutoCloseable {

    /** Requests on one channel. */
    interface Work {
        void run(Channel channel) throws IOException;
    }

    /** Without one, the client flushes on the thread that found the connection dead, behind any stuck writer. */
    private static final ExecutorService CLOSER = Executors.newCachedThreadPool(daemons("closer"));

    private static final int GOODBYE_MILLIS = 1000;

    private final ConnectionFactory factory;
    private final List<Address> hosts;
    private final String name;
    private volatile @Nullable Connection connection;
    private volatile @Nullable Socket socket;
    private volatile @Nullable String alarm;
    private volatile boolean closed;

    /** It takes over the factory. Without hosts, it uses the factory's. */
    Line(ConnectionFactory factory, List<Address> hosts, String name) {
        this.factory = factory;
        this.hosts = hosts;
        this.name = name;
        factory.setAutomaticRecoveryEnabled(false);
        factory.setShutdownExecutor(CLOSER);
        factory.setSocketConfigurator(factory.getSocketConfigurator().andThen(fresh -> {
            socket = fresh;
            requireWanted();
        }));
    }

    static ThreadFactory daemons(String job) {
        return task -> {
            Thread thread = new Thread(task, "waybill-rabbitmq-" + job);
            thread.setDaemon(true);
            return thread;
        };
    }

    Channel newChannel() throws IOException {
        return connect().openChannel().orElseThrow(() -> new IOException("The broker allows no more channels."));
    }

    /** The work gets a channel of its own, because the broker refuses a request by closing the channel. */
    void onChannel(Work work) throws IOException {
        Channel channel = newChannel();
        try {
            work.run(channel);
        } finally {
            channel.abort();
        }
    }

    /** False if the work names a queue or an exchange that does not exist. */
    boolean finds(Work work) throws IOException {
        try {
            onChannel(work);
            return true;
        } catch (IOException e) {
            if (Faults.hasCode(e, AMQP.NOT_FOUND)) {
                return false;
            }
            throw e;
        }
    }

    /** False before it has opened, too. */
    boolean isOpen() {
        Connection current = connection;
        return !closed && current != null && current.isOpen();
    }

    /** Whether it was closed, or opened and then lost. */
    boolean isOver() {
        return closed || (connection != null && !isOpen());
    }

    /** Why the broker has stopped reading from it, or null. */
    @Nullable
    String alarm() {
        return isOpen() ? alarm : null;
    }

    /** Says goodbye, which delivers the last acknowledgements. No thread may be stuck writing. */
    @Override
    public void close() {
        Connection current = connection;
        if (current != null && isOpen() && alarm == null) {
            current.abort(GOODBYE_MILLIS);
        }
        cut();
    }

    /** Returns at once, and frees every thread that is connecting, reading or writing. */
    void cut() {
        closed = true;
        Socket raw = socket;
        Connection current = connection;
        CLOSER.execute(() -> {
            if (raw != null) {
                reset(raw);
            } else if (current != null) {
                current.abort(GOODBYE_MILLIS);
            }
        });
    }

    private synchronized Connection connect() throws IOException {
        Connection current = connection;
        if (current == null) {
            current = open();
            current.addBlockedListener(reason -> alarm = reason, () -> alarm = null);
            connection = current;
        }
        if (closed) {
            cut();
        }
        requireWanted();
        return current;
    }

    private Connection open() throws IOException {
        requireWanted();

        try {
            return hosts.isEmpty() ? factory.newConnection(name) : factory.newConnection(hosts, name);
        } catch (TimeoutException e) {
            throw new IOException("The broker did not answer the handshake.", e);
        }
    }

    private void requireWanted() throws IOException {
        if (closed) {
            throw new IOException("The connection was given up.");
        }
    }

    private static void reset(Socket socket) {
        try (socket) {
            // A TLS socket otherwise waits for a stuck writer.
            socket.setSoLinger(true, 0);
        } catch (IOException alreadyClosed) {
            // That is the aim.
        }
    }
}
