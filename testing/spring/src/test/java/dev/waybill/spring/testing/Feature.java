package dev.waybill.spring.testing;

import java.util.regex.Pattern;

/** A part of Boot that is on the tests' class path, and that an application pays for only if it asks for it. */
public enum Feature {
    JPA("Jpa|\\.data\\."),
    FLYWAY("Flyway"),
    LIQUIBASE("Liquibase"),
    /** Tomcat and Spring MVC on a free port. */
    WEB("\\.(web|webmvc|servlet|tomcat|websocket|http)\\."),
    SECURITY("\\.security\\."),
    /** With metrics and observations. */
    ACTUATOR("\\.(actuate|health|micrometer)\\."),
    /** Needs {@link #ACTUATOR}. */
    TRACING("\\.(tracing|opentelemetry)\\.|OpenTelemetry|Otlp");

    private final Pattern autoConfigurations;

    Feature(String autoConfigurations) {
        this.autoConfigurations = Pattern.compile(autoConfigurations);
    }

    boolean owns(String autoConfiguration) {
        return autoConfiguration.startsWith("org.springframework.")
                && autoConfigurations.matcher(autoConfiguration).find();
    }
}
