package dev.waybill.spring.config;

import dev.waybill.Waybill;
import dev.waybill.settings.Place;
import dev.waybill.settings.ReceiverSettings;
import dev.waybill.settings.Settings;
import dev.waybill.settings.application.WaybillProperties;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.ApplicationContext;

/** Gives each inbox that has a {@code webhook} section its path in the application's server. */
final class WebhookRoutes implements ServletContextInitializer {

    static final String BEAN_NAME = "waybillWebhookRoutes";

    private final Map<String, WebhookServlet> byName = new ConcurrentHashMap<>();
    private final ApplicationContext context;
    private final ObjectProvider<Waybill> waybill;

    WebhookRoutes(ApplicationContext context, ObjectProvider<Waybill> waybill) {
        this.context = context;
        this.waybill = waybill;
    }

    /** Null unless the server has matched the request to an inbox's path. */
    @Nullable
    WebhookServlet servletOf(HttpServletRequest request) {
        String name = request.getHttpServletMapping().getServletName();
        return name == null ? null : byName.get(name);
    }

    /** The server is set up before the node, whose {@link PropertiesCustomizer} then reports any mistakes. */
    @Override
    public void onStartup(ServletContext server) {
        PropertyReader reader = new PropertyReader(context);
        Settings<WaybillProperties> settings = reader.read();
        settings.own().inboxes().forEach((name, inbox) -> {
            ReceiverSettings receiver = inbox.webhook();
            if (receiver == null) {
                return;
            }
            Place place = reader.root().in("inboxes").entry(name).in("webhook");
            receiver.verifier(place, settings.node().maxPayloadBytes()).ifPresent(verifier -> {
                WebhookServlet servlet =
                        new WebhookServlet(verifier, () -> waybill.getObject().intake(name));
                ServletRegistration route = server.addServlet("waybill-inbox-" + name, servlet);
                byName.put(route.getName(), servlet);
                if (!route.addMapping(receiver.path()).isEmpty()) {
                    place.in("path").wrong("Another inbox or servlet has this path.");
                }
            });
            reader.throwIfWrong();
        });
    }
}
