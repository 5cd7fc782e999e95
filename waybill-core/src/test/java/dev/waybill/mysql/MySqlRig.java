package dev.waybill.mysql;

import dev.waybill.contract.Engine;
import dev.waybill.contract.Rig;
import dev.waybill.testing.MySqlServer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** For what only MySQL and MariaDB do. Each test runs on both. */
@ParameterizedClass(allowZeroInvocations = true)
@MethodSource("engines")
abstract class MySqlRig extends Rig {
    @Parameter
    Engine engine;

    static Stream<Engine> engines() {
        return Engine.chosen().filter(engine -> engine != Engine.POSTGRESQL);
    }

    @Override
    protected final Engine engine() {
        return engine;
    }

    final MySqlServer server() {
        return (MySqlServer) db.server();
    }

    /** A pool for a new user with these privileges on the test's database. */
    final DataSource asUserWith(String privileges) {
        String user = db.name() + "_" + Integer.toHexString(privileges.hashCode());
        server().administer("CREATE USER " + user);
        server().administer("GRANT " + privileges + " ON " + db.name() + ".* TO " + user);
        return db.pool(config -> config.setJdbcUrl(db.url().replace("user=root", "user=" + user)));
    }

    final DataSource withSession(String settings) {
        return db.pool(config -> config.setConnectionInitSql("SET SESSION " + settings));
    }
}
