package dev.waybill.cdc;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import com.github.shyiko.mysql.binlog.network.ServerException;
import dev.waybill.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.security.SecureRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One connection to the binlog, from where it ends now. The client logs in and frames the events, and no more. */
final class BinlogStream {

    /** Takes one event from the stream. */
    interface Reader {
        void read(InputStream event) throws IOException;
    }

    /** The client logs under the name of its class, and tells of every step of every try. Held, or it is forgotten. */
    private static final Logger CLIENT_LOG = Logger.getLogger(Client.class.getName());

    /** Two clients with one id evict each other, and people give their replicas small ones. */
    private static final long LOWEST_SERVER_ID = 1L << 24;

    private static final long HIGHEST_SERVER_ID = (1L << 32) - 1;

    static {
        if (CLIENT_LOG.getLevel() == null) {
            CLIENT_LOG.setLevel(Level.SEVERE);
        }
    }

    private final Client client;
    private final Socket socket = new Socket();
    private final Pace pace;
    private final BinlogSettings settings;
    private final Plug plug;
    private boolean started;
    private @Nullable Exception failure;

    BinlogStream(JdbcUrl url, BinlogTls tls, Pace pace, BinlogSettings settings, Plug plug) {
        this.pace = pace;
        this.settings = settings;
        this.plug = plug;
        client = new Client(
                url.server(), settings.user(), url.parameter("password").orElse(""));
        client.setServerId(new SecureRandom().nextLong(LOWEST_SERVER_ID, HIGHEST_SERVER_ID));
        client.setKeepAlive(false);
        client.setHeartbeatInterval(pace.silenceMillis() / 3);
        client.setConnectTimeout(Pace.PATIENCE.toMillis());
        client.setSocketFactory(() -> socket);
        client.setThreadFactory(task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            return thread;
        });
        client.registerLifecycleListener(new BinaryLogClient.AbstractLifecycleListener() {
            @Override
            public void onCommunicationFailure(BinaryLogClient failed, Exception error) {
                fail(error);
            }
        });
        tls.applyTo(client, settings.encrypted());
    }

    /** Returns once the server has begun to send, which only then shows that it allows that. */
    void probe() throws IOException {
        try {
            read(() -> {}, event -> {
                throw new SocketException("That is enough.");
            });
        } catch (IOException e) {
            if (!started) {
                throw e;
            }
        }
    }

    /** Reads until the stream ends, fails or goes silent. */
    void read(Runnable onStart, Reader reader) throws IOException {
        client.setEventDeserializer(new EventDeserializer() {
            @Override
            public Event nextEvent(ByteArrayInputStream event) throws IOException {
                return take(event, onStart, reader);
            }
        });
        try (socket) {
            plug.cutWith(socket);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) Pace.PATIENCE.toMillis());
            client.connect();
        } catch (IOException e) {
            fail(e);
        }
        if (failure instanceof ServerException refusal && refusal.getErrorCode() == BinlogSettings.ACCESS_DENIED) {
            throw new SetupException(settings.missingGrant(), refusal);
        }
        if (failure != null) {
            throw failure instanceof IOException broken ? broken : new IOException(failure);
        }
    }

    /** The client would skip most errors and read on from the middle of an event. It does stop for this one. */
    private Event take(InputStream event, Runnable onStart, Reader reader) throws SocketException {
        try {
            if (!started) {
                started = true;
                socket.setSoTimeout(pace.silenceMillis());
                onStart.run();
            }
            reader.read(event);
        } catch (IOException | RuntimeException e) {
            fail(e);
            throw new SocketException("The stream cannot be read on.");
        }
        EventHeaderV4 nothing = new EventHeaderV4();
        nothing.setEventType(EventType.UNKNOWN);
        return new Event(nothing, null);
    }

    private void fail(Exception error) {
        failure = failure == null ? error : failure;
    }

    private static final class Client extends BinaryLogClient {
        Client(JdbcUrl.Server server, String user, String password) {
            super(server.host(), server.port(), user, password);
        }
    }
}
