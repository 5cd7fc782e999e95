package dev.waybill.spring.internal.aot;

import dev.waybill.Endpoints;
import dev.waybill.Operations;
import dev.waybill.SubjectKeys;
import dev.waybill.internal.json.JsonForm;
import dev.waybill.settings.Artifact;
import dev.waybill.settings.NodeSettings;
import dev.waybill.settings.application.WaybillProperties;
import java.lang.reflect.RecordComponent;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.core.ResolvableType;

/** The files, proxies and reflection that Waybill needs in any application. */
final class OwnHints implements RuntimeHintsRegistrar {

    private static final List<Class<?>> PROXIED = List.of(
            Connection.class,
            Statement.class,
            PreparedStatement.class,
            CallableStatement.class,
            Operations.class,
            Endpoints.class,
            SubjectKeys.class);

    /** Other libraries' classes, whose methods Waybill finds by name. */
    private static final List<String> CALLED_BY_NAME = List.of(
            "com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionImple",
            "com.zaxxer.hikari.HikariDataSource",
            "dev.waybill.jta.JtaTransactions",
            "io.agroal.api.AgroalDataSource",
            "io.agroal.api.configuration.AgroalConnectionPoolConfiguration",
            "io.agroal.api.configuration.AgroalDataSourceConfiguration",
            "io.agroal.pool.ConnectionHandler",
            "io.agroal.pool.wrapper.ConnectionWrapper",
            "org.hibernate.engine.spi.PersistenceContext",
            "org.hibernate.internal.SessionImpl",
            "org.springframework.jdbc.datasource.DataSourceTransactionManager",
            "org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy",
            "org.springframework.jdbc.support.JdbcTransactionManager",
            "org.springframework.orm.jpa.JpaTransactionManager");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        ReflectionHints reflection = hints.reflection();
        for (String database : List.of("postgres", "mysql")) {
            hints.resources()
                    .registerPattern("dev/waybill/internal/store/" + database + "/*.sql")
                    .registerPattern("dev/waybill/internal/store/" + database + "/*/*.sql");
        }
        hints.resources().registerPattern("dev/waybill/dashboard/assets/*");
        for (Class<?> type : PROXIED) {
            hints.proxies().registerJdkProxy(type);
            reflection.registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS);
        }
        JsonForm.REPORTS.forEach(type -> reflection.registerType(type, MemberCategory.INVOKE_PUBLIC_METHODS));
        CALLED_BY_NAME.forEach(
                name -> reflection.registerTypeIfPresent(loader, name, MemberCategory.INVOKE_PUBLIC_METHODS));
        reflection.registerTypeIfPresent(
                loader,
                "com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple",
                MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        for (Artifact module : Artifact.values()) {
            reflection.registerTypeIfPresent(loader, module.className());
        }
        addSettings(reflection, NodeSettings.class);
        addSettings(reflection, WaybillProperties.class);
    }

    private static void addSettings(ReflectionHints reflection, Class<?> section) {
        reflection.registerType(
                section, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS, MemberCategory.INVOKE_PUBLIC_METHODS);
        for (RecordComponent component : section.getRecordComponents()) {
            ResolvableType type = ResolvableType.forType(component.getGenericType());
            Class<?> held = type.asMap().getGeneric(1).resolve(type.toClass());
            if (held.isRecord()) {
                addSettings(reflection, held);
            }
        }
    }
}
