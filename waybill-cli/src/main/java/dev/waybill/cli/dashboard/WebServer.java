package dev.waybill.cli.dashboard;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Database;
import dev.waybill.cli.ErrorLine;
import dev.waybill.dashboard.Dashboard;
import dev.waybill.dashboard.DashboardResponse;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.util.JavalinException;
import java.util.List;
import java.util.function.Consumer;

/** A listening port. */
public final class WebServer implements AutoCloseable {
    private final Javalin javalin;
    private final Address address;

    private WebServer(Javalin javalin, Address address) {
        this.javalin = javalin;
        this.address = address;
    }

    public static WebServer start(Address address, Dashboard dashboard) {
        return start(address, routes -> everythingElse(routes, context -> answer(context, dashboard)));
    }

    public static WebServer start(Address address, Consumer<RoutesConfig> routes) {
        Javalin javalin = Javalin.create(config -> {
            config.startup.showJavalinBanner = false;
            config.startup.showOldJavalinVersionWarning = false;
            config.startup.startupWatcherEnabled = false;
            routes.accept(config.routes);
        });
        String host = address.host().getHostAddress();
        try {
            javalin.start(host, address.port());
        } catch (JavalinException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw CommandFailure.usage("Could not listen on port " + address.port() + " of " + host + ": "
                    + ErrorLine.of(cause) + ". Choose another.");
        }
        return new WebServer(javalin, new Address(address.host(), javalin.port()));
    }

    /** Add it last: the first route that matches wins. */
    public static void everythingElse(RoutesConfig routes, Handler handler) {
        for (HandlerType method : List.of(HandlerType.GET, HandlerType.HEAD, HandlerType.POST)) {
            routes.addHttpHandler(method, "*", handler);
        }
    }

    public static void answer(Context context, Dashboard dashboard) {
        DashboardResponse response = dashboard.handle(new JavalinRequest(context));
        context.status(response.status()).result(response.body());
        // Javalin has set a default, which would be sent as well.
        context.res().setContentType(null);
        response.headers().forEach(header -> context.res().addHeader(header.getKey(), header.getValue()));
    }

    /** A dashboard's default title: the database's name, and then its host, which is the part to lose if it is cut. */
    public static String title(Database database) {
        return database.toString().replaceFirst("^.*?//([^/]+)/(.+)", "$2 at $1");
    }

    public String url() {
        return address.url();
    }

    @Override
    public void close() {
        javalin.stop();
    }
}
