package dev.waybill.spring.config;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.Waybill;
import dev.waybill.settings.Place;
import dev.waybill.settings.ReceiverSettings;
import dev.waybill.settings.Settings;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletRegistration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.web.servlet.ServletContextInitializer;
import org.springframework.context.ApplicationContext;

/** Gives each inbox that has a {@code webhook} section its path in the application's server. */
final class WebhookRoutes implements ServletContextInitializer {

    static final String BEAN_NAME = "waybillWebhookRoutes";

    /** A payload above the node's limit is set aside for a person, who gets to see this much of it. */
    private static final int LEAST_BODY_LIMIT = 4 << 20;

    private final ApplicationContext context;
    private final ObjectProvider<Waybill> waybill;

    WebhookRoutes(ApplicationContext context, ObjectProvider<Waybill> waybill) {
        this.context = context;
        this.waybill = waybill;
    }

    /** The server is set up before the node, whose {@link PropertiesCustomizer} then reports any mistakes. */
    @Override
    public void onStartup(ServletContext server) {
        PropertyReader reader = new PropertyReader(context);
        Settings<WaybillProperties> settings = reader.read();
        int limit =
                Math.max(LEAST_BODY_LIMIT, requireNonNullElse(settings.node().maxPayloadBytes(), 0));
        settings.own().inboxes().forEach((name, inbox) -> {
            ReceiverSettings receiver = inbox.webhook();
            if (receiver == null) {
                return;
            }
            Place place = reader.root().in("inboxes").entry(name).in("webhook");
            receiver.verifier(place).ifPresent(verifier -> {
                ServletRegistration route = server.addServlet(
                        "waybill-inbox-" + name,
                        new WebhookServlet(verifier, () -> waybill.getObject().intake(name), limit));
                if (!route.addMapping(receiver.path()).isEmpty()) {
                    place.in("path").wrong("Another inbox or servlet has this path.");
                    reader.throwIfWrong();
                }
            });
        });
    }
}
