package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.RequestStore;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;

/** A new request writes its row without ever searching for it, or SERIALIZABLE requests would fail each other. */
final class PostgresRequests extends RequestStore {

    PostgresRequests(PostgresDialect db) {
        super(db);
    }

    @Override
    public void begin(Connection connection, Claim claim) throws SQLException {
        if (claim.isolation() != Connection.TRANSACTION_NONE) {
            String level = switch (claim.isolation()) {
                case Connection.TRANSACTION_SERIALIZABLE -> "SERIALIZABLE";
                case Connection.TRANSACTION_REPEATABLE_READ -> "REPEATABLE READ";
                default -> "READ COMMITTED";
            };
            db.sql("SET TRANSACTION ISOLATION LEVEL " + level).execute(connection);
        }
    }

    /** An INSERT would wait for a rival's, so each is made under an advisory lock that is only tried. */
    @Override
    public boolean take(Connection connection, Claim claim) throws SQLException {
        long lock = HexFormat.fromHexDigitsToLong(claim.id(), 0, 16);
        Query insert = db.sql("""
                INSERT INTO waybill_request (id, mark, fingerprint)
                SELECT ?, ?, ? WHERE pg_try_advisory_xact_lock(? # 'waybill_request'::regclass::oid::bigint)
                ON CONFLICT DO NOTHING""", claim.id(), claim.mark(), claim.fingerprint(), lock);
        return insert.execute(connection) == 1;
    }

    /** Had the row gone, the one proposed here would come back, with its empty fingerprint. */
    @Override
    public boolean complete(Connection connection, Claim claim, Response response) throws SQLException {
        Query upsert = db.sql("""
                INSERT INTO waybill_request AS r (id, mark, fingerprint, key_id, response) VALUES (?, '', '', ?, ?)
                ON CONFLICT (id) DO UPDATE SET key_id = excluded.key_id, response = excluded.response
                WHERE r.response IS NULL
                RETURNING r.fingerprint <> ''""", claim.id(), response.keyId(), response.bytes());
        return upsert.isTrue(connection);
    }

    @Override
    protected int delete(Connection connection, List<String> ids) throws SQLException {
        return db.sql("DELETE FROM waybill_request WHERE id = ANY (?)", PostgresDriver.texts(ids))
                .execute(connection);
    }
}
