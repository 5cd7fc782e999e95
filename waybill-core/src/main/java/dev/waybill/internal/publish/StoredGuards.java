package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Guards;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.tenancy.Tenancy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Supplier;

/** The guards, on Waybill's tables. */
public final class StoredGuards implements Guards {

    /** That of the database in which this thread's tenant is. */
    private final Supplier<PublishStore> store;

    private final Tenancy tenancy;

    public StoredGuards(Supplier<PublishStore> store, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.store = store;
    }

    @Override
    public boolean claim(Connection connection, String consumer, String source, String id) {
        Names.label("consumer name", consumer);
        Names.identifier("source", source);
        Names.identifier("message id", id);
        try {
            PublishErrors.requireTransaction(required("connection", connection), "claim", "the claim");
            return store.get().claim(connection, consumer, tenancy.current().on("source", source), id);
        } catch (SQLException e) {
            throw PublishErrors.couldNot("claim", e);
        }
    }

    @Override
    public boolean acceptIfNewer(Connection connection, String consumer, String key, long version) {
        Names.label("consumer name", consumer);
        Names.identifier("key", key);
        try {
            PublishErrors.requireTransaction(required("connection", connection), "accept a version", "the version");
            return store.get()
                    .acceptIfNewer(connection, consumer, tenancy.current().on("key", key), version);
        } catch (SQLException e) {
            throw PublishErrors.couldNot("check the version", e);
        }
    }
}
