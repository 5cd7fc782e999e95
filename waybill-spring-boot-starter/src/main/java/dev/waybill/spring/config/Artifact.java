package dev.waybill.spring.config;

import java.util.Locale;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.ClassUtils;

/** The optional modules. The classes that use one are loaded only after it has been found. */
enum Artifact {
    RABBITMQ("dev.waybill.rabbitmq.RabbitMq"),
    KAFKA("dev.waybill.kafka.Kafka"),
    WEBHOOK("dev.waybill.webhook.Webhook"),
    CDC("dev.waybill.cdc.Cdc"),
    SCHEMA("dev.waybill.schema.Schemas");

    private final String className;

    Artifact(String className) {
        this.className = className;
    }

    boolean isPresent(ResourceLoader application) {
        return ClassUtils.isPresent(className, application.getClassLoader());
    }

    String advice() {
        return "Add the dependency dev.waybill:waybill-" + name().toLowerCase(Locale.ROOT) + ".";
    }

    /** Returns whether it is there, and notes a mistake if not. */
    boolean requiredBy(Place place, ResourceLoader application) {
        if (!isPresent(application)) {
            place.wrong(advice());
            return false;
        }
        return true;
    }
}
