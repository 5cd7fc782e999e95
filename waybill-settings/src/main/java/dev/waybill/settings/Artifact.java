package dev.waybill.settings;

import java.util.Locale;

/** The optional modules. A record names a module's classes only in methods that run after it has been found. */
public enum Artifact {
    RABBITMQ("dev.waybill.rabbitmq.RabbitMq"),
    KAFKA("dev.waybill.kafka.Kafka"),
    WEBHOOK("dev.waybill.webhook.Webhook"),
    CDC("dev.waybill.cdc.Cdc"),
    SCHEMA("dev.waybill.schema.Schemas");

    private final String className;

    Artifact(String className) {
        this.className = className;
    }

    /** The class by which it is found. */
    public String className() {
        return className;
    }

    public boolean isPresent(ClassLoader application) {
        try {
            Class.forName(className, false, application);
            return true;
        } catch (ClassNotFoundException | NoClassDefFoundError absent) {
            return false;
        }
    }

    public String advice() {
        return "Add the dependency dev.waybill:waybill-" + name().toLowerCase(Locale.ROOT) + ".";
    }

    /** Returns whether it is there, and notes a mistake if not. */
    public boolean requiredBy(Place place) {
        if (!isPresent(place.classLoader())) {
            place.wrong(advice());
            return false;
        }
        return true;
    }
}
