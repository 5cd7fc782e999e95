package dev.waybill.spring.config;

import dev.waybill.settings.CdcSettings;
import dev.waybill.settings.Place;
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
final class ChangeFeeds {

    private ChangeFeeds() {}

    static Optional<ChangeFeed> of(CdcSettings cdc, Place place, ConfigurableApplicationContext context) {
        String dataSource = new Database(context.getBeanFactory()).beanName();
        SimpleDriverDataSource own = login(context.getBean(dataSource, DataSource.class));
        String url = cdc.url() == null ? own.getUrl() : cdc.url();
        if (url == null && !place.has("url")) {
            place.in("url").wrong("The application's DataSource does not tell its URL. Give it here, with the login.");
        }
        return place.in("url").make(url, it -> cdc.feed(it, own.getUsername(), own.getPassword()));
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
