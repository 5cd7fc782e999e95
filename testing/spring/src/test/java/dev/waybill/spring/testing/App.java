package dev.waybill.spring.testing;

import dev.waybill.testing.TestDatabase;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** A real Boot application on a test's database. It has JDBC, JSON and Waybill, and the features that it is given. */
public final class App {

    private final SpringApplicationBuilder builder = new SpringApplicationBuilder(AutoConfigured.class)
            .bannerMode(Banner.Mode.OFF)
            .logStartupInfo(false)
            .registerShutdownHook(false);
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);

    private App() {}

    /** The sources are configuration classes or plain bean classes. Nothing is scanned. */
    public static App on(TestDatabase database, Class<?>... sources) {
        App app = new App();
        app.builder.sources(sources);
        return app.properties(
                "spring.datasource.url=" + database.url(),
                "spring.datasource.hikari.minimum-idle=0",
                "spring.jpa.open-in-view=false",
                "server.address=127.0.0.1",
                "server.port=0");
    }

    /** The port of an application that has {@link Feature#WEB}. */
    public static int port(ApplicationContext running) {
        return running.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    public App with(Feature... more) {
        features.addAll(List.of(more));
        return this;
    }

    public App sources(Class<?>... more) {
        builder.sources(more);
        return this;
    }

    /** Each as {@code name=value}. */
    public App properties(String... properties) {
        builder.properties(properties);
        return this;
    }

    public <T> App bean(Class<T> type, T bean) {
        String name = type.getSimpleName() + "#" + System.identityHashCode(bean);
        builder.initializers((GenericApplicationContext context) -> context.registerBean(name, type, () -> bean));
        return this;
    }

    public ConfigurableApplicationContext run(String... arguments) {
        return builder.web(features.contains(Feature.WEB) ? WebApplicationType.SERVLET : WebApplicationType.NONE)
                .properties("app.features=" + features.stream().map(Enum::name).collect(Collectors.joining(",")))
                .run(arguments);
    }

    @EnableAutoConfiguration
    static final class AutoConfigured {}
}
