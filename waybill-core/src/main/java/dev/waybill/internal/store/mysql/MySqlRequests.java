package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.RequestStore;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

final class MySqlRequests extends RequestStore {

    private final MySqlDialect mysql;

    MySqlRequests(MySqlDialect db) {
        super(db);
        mysql = db;
    }

    @Override
    public boolean take(Connection connection, Claim claim) throws SQLException {
        Query call = db.sql(
                "CALL waybill_take_request(?, ?, ?, ?)",
                claim.id(),
                claim.mark(),
                claim.fingerprint(),
                claim.isolation());
        return call.isTrue(connection);
    }

    @Override
    public boolean complete(Connection connection, Claim claim, Response response) throws SQLException {
        Query update = db.sql(
                "UPDATE waybill_request SET key_id = ?, response = ? WHERE id = ? AND response IS NULL",
                response.keyId(),
                response.bytes(),
                claim.id());
        return DriverReplay.forbiddenFor(mysql, connection, () -> update.execute(connection)) == 1;
    }

    @Override
    protected int delete(Connection connection, List<String> ids) throws SQLException {
        Query delete = db.sql("""
                DELETE waybill_request
                FROM ? i STRAIGHT_JOIN waybill_request FORCE INDEX (PRIMARY) ON id = FROM_BASE64(i.a)""", Lists.ofNames(ids, List::of));
        return delete.execute(connection);
    }
}
