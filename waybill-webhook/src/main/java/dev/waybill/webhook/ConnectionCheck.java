package dev.waybill.webhook;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** Connects as a call would, and sends no request. */
final class ConnectionCheck {

    /** In TLS 1.3 a server turns down a client's certificate only after the client's handshake has ended. */
    private static final int REJECTION_WAIT_MILLIS = 500;

    private ConnectionCheck() {}

    static void run(URI origin, SSLContext tls, Duration timeout) throws IOException {
        boolean secure = origin.getScheme().equals("https");
        int port = origin.getPort() > 0 ? origin.getPort() : secure ? 443 : 80;
        String host = origin.getHost().replaceAll("[\\[\\]]", "");
        Proxy proxy = proxyFor(origin);
        try (Socket socket = new Socket(proxy)) {
            socket.setSoTimeout((int) timeout.toMillis());
            socket.connect(
                    proxy.type() == Proxy.Type.DIRECT
                            ? new InetSocketAddress(host, port)
                            : InetSocketAddress.createUnresolved(host, port),
                    (int) timeout.toMillis());
            if (secure) {
                try (SSLSocket secured = (SSLSocket) tls.getSocketFactory().createSocket(socket, host, port, true)) {
                    shakeHands(secured);
                }
            }
        } catch (IOException e) {
            throw new IOException("Could not connect to " + origin + ": " + e, e);
        }
    }

    /** The HTTP client uses no other kind of proxy. */
    private static Proxy proxyFor(URI origin) {
        ProxySelector selector = ProxySelector.getDefault();
        return selector == null
                ? Proxy.NO_PROXY
                : selector.select(origin).stream()
                        .findFirst()
                        .filter(proxy -> proxy.type() == Proxy.Type.HTTP)
                        .orElse(Proxy.NO_PROXY);
    }

    private static void shakeHands(SSLSocket socket) throws IOException {
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        socket.setSoTimeout(REJECTION_WAIT_MILLIS);
        try {
            if (socket.getInputStream().read() < 0) {
                throw new IOException(
                        "It hung up after the TLS handshake, as servers do that want a client certificate.");
            }
        } catch (SocketTimeoutException ignored) {
            // It is waiting for a request, so it has accepted this client.
        }
    }
}
