package dev.waybill.internal.node;

import dev.waybill.PersonalData;
import dev.waybill.internal.erasure.StoredPersonalData;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.migration.Migrator;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TableNames;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens {@link PersonalData} on a database. */
public final class PersonalDataDesk {

    private PersonalDataDesk() {}

    public static PersonalData open(DataSource dataSource, @Nullable String schema, @Nullable String prefix) {
        TableNames names = schema == null ? TableNames.DEFAULT : TableNames.DEFAULT.inSchema(schema);
        Connections connections = Connections.unlimited(dataSource);
        Store store = Databases.open(connections, prefix == null ? names : names.withPrefix(prefix));
        new Migrator(store, connections).validate();
        return new StoredPersonalData(store, connections);
    }
}
