package dev.waybill.quarkus.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.SetupException;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.jta.JtaTransactions;
import dev.waybill.micrometer.ListenerContext;
import dev.waybill.quarkus.WaybillCustomizer;
import dev.waybill.settings.listener.Assembly;
import dev.waybill.settings.listener.Framework;
import dev.waybill.spi.HostedWaybill;
import dev.waybill.spi.Observer;
import dev.waybill.spi.PayloadCodec;
import io.agroal.api.AgroalDataSource;
import io.quarkus.agroal.runtime.AgroalDataSourceUtil;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import io.smallrye.common.expression.Expression;
import io.smallrye.config.SmallRyeConfig;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.microprofile.config.ConfigProvider;
import org.jspecify.annotations.Nullable;

/** Makes the node from the application's data source, properties, listener methods and beans. */
@Singleton
public class NodeFactory {

    private final BuildFindings findings;
    private final TransactionManager manager;
    private final TransactionSynchronizationRegistry registry;
    private final Instance<ObjectMapper> mapper;

    NodeFactory(
            BuildFindings findings,
            TransactionManager manager,
            TransactionSynchronizationRegistry registry,
            Instance<ObjectMapper> mapper) {
        this.findings = findings;
        this.manager = manager;
        this.registry = registry;
        this.mapper = mapper;
    }

    static NodeProperties properties() {
        return new NodeProperties(ConfigProvider.getConfig().unwrap(SmallRyeConfig.class));
    }

    HostedWaybill prepare(NodeProperties properties) {
        AgroalDataSource pool = pool(properties);
        WaybillBuilder builder = Waybill.builder(pool)
                .transactionManager(RequestScope.around(new JtaTransactions(manager, registry, pool)))
                .observer(ListenerContext.logFields());
        properties.applyTo(builder, NodeFactory::bean);
        builder.codec(bean(PayloadCodec.class) instanceof PayloadCodec own ? own : JacksonCodec.of(mapper.get()));
        if (bean(TenantContext.class) instanceof TenantContext tenants) {
            builder.tenantContext(tenants);
        }
        Assembly.addTo(
                builder,
                findings.listeners(),
                new Framework<>(NodeFactory::expand, ConfigReader::duration, BeanCall::new));
        Arc.container().select(Observer.class).forEach(builder::observer);
        Arc.container().select(WaybillCustomizer.class).forEach(customizer -> customizer.customize(builder));
        try {
            return builder.prepare();
        } catch (IllegalArgumentException e) {
            throw new SetupException(Objects.requireNonNullElse(e.getMessage(), e.toString()), e);
        }
    }

    private static AgroalDataSource pool(NodeProperties properties) {
        var chosen = AgroalDataSourceUtil.dataSourceInstance(properties.dataSource());
        if (!chosen.isResolvable() || !chosen.getHandle().getBean().isActive()) {
            // The name may be under a misspelt property.
            properties.throwIfWrong();
            throw new SetupException(
                    "Waybill's JDBC data source is missing or not active. Configure the default one, or"
                            + " set waybill.datasource to the name of an active one.");
        }
        return ClientProxy.unwrap(chosen.get());
    }

    /** It throws if there are several. */
    private static @Nullable Object bean(Class<?> type) {
        Instance<?> beans = Arc.container().select(type);
        return beans.isUnsatisfied() ? null : beans.get();
    }

    private static String expand(String text) {
        return Expression.compile(text, Expression.Flag.LENIENT_SYNTAX, Expression.Flag.NO_TRIM)
                .evaluate((expression, result) -> {
                    Optional<String> value =
                            ConfigProvider.getConfig().getOptionalValue(expression.getKey(), String.class);
                    if (value.isEmpty() && !expression.hasDefault()) {
                        throw new IllegalArgumentException();
                    }
                    value.ifPresentOrElse(result::append, expression::expandDefault);
                });
    }
}
