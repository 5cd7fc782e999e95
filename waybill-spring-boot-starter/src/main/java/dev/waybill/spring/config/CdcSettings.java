package dev.waybill.spring.config;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.cdc.Cdc;
import dev.waybill.spi.ChangeFeed;
import dev.waybill.spring.internal.transaction.Database;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DataSourceBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/** Makes the change feed, with the application's own URL and login where the properties give none. */
final class CdcSettings {

    private CdcSettings() {}

    static Optional<ChangeFeed> feed(Place place, CdcProperties cdc, ConfigurableApplicationContext context) {
        String dataSource = new Database(context.getBeanFactory()).beanName();
        SimpleDriverDataSource own = login(context.getBean(dataSource, DataSource.class));
        String url = cdc.url() == null ? own.getUrl() : cdc.url();
        if (url == null && !place.has("url")) {
            place.in("url").wrong("The application's DataSource does not tell its URL. Give it here, with the login.");
        }
        // Another user never gets the application's password.
        String user = cdc.user() == null ? own.getUsername() : cdc.user();
        String password = cdc.password() == null && cdc.user() == null
                ? own.getPassword()
                : requireNonNullElse(cdc.password(), "");
        return place.in("url").make(url, it -> Cdc.of(it, user, password));
    }

    /** Only a holder of the three values: it never connects. */
    private static SimpleDriverDataSource login(@Nullable DataSource dataSource) {
        if (dataSource instanceof DelegatingDataSource proxy) {
            return login(proxy.getTargetDataSource());
        }
        try {
            return dataSource == null
                    ? new SimpleDriverDataSource()
                    : DataSourceBuilder.derivedFrom(dataSource)
                            .type(SimpleDriverDataSource.class)
                            .build();
        } catch (RuntimeException unknownKind) {
            return new SimpleDriverDataSource();
        }
    }
}
