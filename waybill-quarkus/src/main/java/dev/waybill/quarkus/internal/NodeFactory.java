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
import io.quarkus.arc.InjectableBean;
import io.smallrye.common.expression.Expression;
import io.smallrye.config.SmallRyeConfig;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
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
            builder.tenantContext(checked(tenants));
        }
        Assembly.addTo(
                builder,
                findings.listeners(),
                new Framework<>(NodeFactory::expand, ConfigReader::duration, BeanCall::new));
        all(Observer.class).forEach(builder::observer);
        all(WaybillCustomizer.class).forEach(customizer -> customizer.customize(builder));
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

    /** CDI's own list would have only the alternatives, if there are any. Here one replaces only a class that it extends. */
    private static <T> Stream<T> all(Class<T> type) {
        List<InjectableBean<?>> beans = Arc.container().beanManager().getBeans(type).stream()
                .<InjectableBean<?>>map(InjectableBean.class::cast)
                .sorted(Comparator.<InjectableBean<?>>comparingInt(InjectableBean::getPriority)
                        .reversed()
                        .thenComparing(InjectableBean::getIdentifier))
                .toList();
        return beans.stream()
                .filter(bean -> beans.stream().noneMatch(other -> replaces(other, bean)))
                .map(bean -> type.cast(Arc.container().instance(bean).get()));
    }

    private static boolean replaces(InjectableBean<?> other, InjectableBean<?> bean) {
        return other.isAlternative()
                && (!bean.isAlternative() || other.getPriority() > bean.getPriority())
                && other.getTypes().contains(bean.getBeanClass());
    }

    /** One that keeps its tenant in a request's bean may drop it silently, since a tenant is entered before any request. */
    private static TenantContext checked(TenantContext tenants) {
        return TenantContext.of(tenants::get, tenant -> {
            tenants.set(tenant);
            if (tenant != null && tenants.get() == null) {
                throw new IllegalStateException("The TenantContext did not keep the tenant that it was given. It must"
                        + " work outside a request, so keep the tenant in a ThreadLocal.");
            }
        });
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
