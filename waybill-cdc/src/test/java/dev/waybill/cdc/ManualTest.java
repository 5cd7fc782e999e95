package dev.waybill.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Handler;
import dev.waybill.Waybill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Runs the manual's example, and checks that it is the one printed there. */
class ManualTest extends Rig {

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void theExampleRuns() throws IOException {
        DataSource dataSource = db.pool(10);
        String url = db.url();
        String user = "postgres";
        String password = "unused";
        Handler<byte[]> audit = (event, tx) -> delivered.add(event.type());

        Waybill waybill = Waybill.builder(dataSource)
                .changeFeed(Cdc.of(url, user, password))
                .listener("audit", "sales.*", audit)
                .start();

        closeLater(waybill);
        awaitLog("The change feed is live");
        db.execute("SELECT waybill_publish('sales.made', NULL, '{}')");
        awaitDelivered("sales.made");
        assertThat(Page.blocks("cdc.md", "java")).hasSize(1);
        assertThat(Files.readString(Path.of("src/test/java/dev/waybill/cdc/ManualTest.java")))
                .containsIgnoringWhitespaces(Page.blocks("cdc.md", "java").get(0));
    }
}
