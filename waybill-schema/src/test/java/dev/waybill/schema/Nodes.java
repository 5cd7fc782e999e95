package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.Migrations;
import dev.waybill.Operations;
import dev.waybill.Retry;
import dev.waybill.StartFrom;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Preparation;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A database, and nodes on it that close with the test. */
abstract class Nodes {

    static final String NAME = "Quillfeather";
    static final String TAX_ID = "DE 811 907 980";
    static final String ISSUED = "invoice.issued";
    static final String SCHEMA = Shorthand.json("""
            {'type':'object','required':['total'],'properties':{
              'total':{'type':'number','minimum':0},
              'name':{MARK,'type':'string','maxLength':20},
              'taxId':{MARK,'type':'string','x-blind-index':true}}}""");

    private static final Preparation MIGRATED =
            database -> Migrations.defaults().apply(database.pool(2));

    final Keyring keyring = Keyring.generate();
    final List<String> received = new CopyOnWriteArrayList<>();
    private final List<Waybill> nodes = new ArrayList<>();

    TestDatabase db;
    DataSource pool;

    String engine() {
        return "postgresql";
    }

    boolean startsUnmigrated() {
        return false;
    }

    @BeforeEach
    void openDatabase() {
        DatabaseServer server = switch (engine()) {
            case "postgresql" -> PostgresServer.shared();
            case "mysql" -> MySqlServer.mysql();
            default -> MySqlServer.mariadb();
        };
        db = startsUnmigrated() ? server.newDatabase() : server.newDatabase(MIGRATED);
        pool = db.pool(12);
    }

    @AfterEach
    void closeAll() {
        nodes.forEach(Waybill::close);
        if (db != null) {
            db.close();
        }
    }

    static String invoice(String taxId) {
        return "{\"total\": 10.50, \"name\": \"" + NAME + "\", \"taxId\": \"" + taxId + "\"}";
    }

    static Schemas schemas(Keyring keys) {
        return schemas(SCHEMA, keys);
    }

    static Schemas schemas(String schema, Keyring keys) {
        Schemas.Builder builder = Schemas.builder().schema(ISSUED, schema);
        return (keys == null ? builder : builder.keyring(keys)).build();
    }

    static IncomingMessage message(String id, String key, String body) {
        return IncomingMessage.of(
                Map.of("specversion", "1.0", "id", id, "source", "/far", "type", ISSUED, "partitionkey", key),
                Map.of(),
                "application/json",
                body.getBytes(UTF_8));
    }

    static void publish(Waybill node, Object event) {
        node.inTransaction(tx -> tx.publish(event));
    }

    Waybill start(UnaryOperator<WaybillBuilder> settings) {
        Waybill node = settings.apply(Waybill.builder(pool)
                        .maxConnections(3)
                        .pollInterval(Duration.ofMillis(50))
                        .retry(Retry.attempts(1)))
                .start();
        nodes.add(node);
        return node;
    }

    /** It adds each payload to {@link #received}. */
    Listener reader() {
        return Listener.named("reader")
                .startFrom(StartFrom.beginning())
                .on("*", String.class, (event, tx) -> received.add(event.payload()));
    }

    void publishBySql(String type, String json) {
        db.execute((engine().equals("postgresql") ? "SELECT" : "CALL") + " waybill_publish(?, NULL, ?)", type, json);
    }

    List<FailedEvent> awaitFailed(int count) {
        Operations operations = Operations.open(pool);
        Wait.untilAsserted(() -> assertThat(operations.failed(Failures.all())).hasSize(count));
        return operations.failed(Failures.all());
    }

    void awaitReceived(String... payloads) {
        Wait.untilAsserted(() -> assertThat(received).containsExactlyInAnyOrder(payloads));
    }

    /** Every column of every table that can hold an event's content. */
    String stored() throws SQLException {
        StringBuilder all = new StringBuilder();
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            for (String table :
                    "scheduled outbox log key pending dropped set_aside blind_index action claim request endpoint delivery_attempt subject_key"
                            .split(" ", -1)) {
                ResultSet rows = statement.executeQuery("SELECT * FROM waybill_" + table);
                while (rows.next()) {
                    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                        Object value = rows.getObject(i);
                        all.append(
                                        value instanceof byte[] || value instanceof java.sql.Blob
                                                ? new String(rows.getBytes(i), UTF_8)
                                                : value)
                                .append('\n');
                    }
                }
            }
        }
        return all.toString();
    }
}
