package dev.waybill.bench.database;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DriverLogin;
import dev.waybill.testing.TcpProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The database at a distance, through a proxy that adds a millisecond each way. */
public record DistantServer(TcpProxy proxy, DriverLogin login) implements AutoCloseable {

    private static final Pattern ONE_HOST =
            Pattern.compile("(jdbc:\\w+://)(\\[[^]]+]|[^/:,?]+)(?::(\\d+))?(/.*)", Pattern.DOTALL);

    public static DistantServer of(Server server) throws IOException {
        DriverLogin direct = server.login();
        Matcher url = ONE_HOST.matcher(direct.url());
        if (!url.matches()) {
            throw CommandFailure.usage("The distant measures need a URL with one host, as //HOST:PORT/NAME.");
        }
        int usualPort = server.isPostgres() ? 5432 : 3306;
        int port = url.group(3) == null ? usualPort : Integer.parseInt(url.group(3));
        TcpProxy proxy = new TcpProxy(new InetSocketAddress(url.group(2), port), Duration.ofMillis(1));
        String through = url.group(1) + "127.0.0.1:" + proxy.port() + url.group(4);
        return new DistantServer(proxy, new DriverLogin(through, direct.user(), direct.password()));
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }
}
