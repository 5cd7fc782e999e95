package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.WaybillException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedRuntimeException;

/** A child JVM. It takes orders on standard input, and closes in good order when that ends. */
public final class NodeMain {

    private static final Logger LOG = LoggerFactory.getLogger(NodeMain.class);

    private NodeMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        NodeSettings settings = NodeSettings.parse(arguments);
        long seed = Long.getLong("crashtest.seed", 0);
        Stage stage = new Stage();
        Mishaps mishaps = new Mishaps(stage, Accounts.of(settings), seed);
        try (WatchedPool pool = new WatchedPool(settings.url(), stage);
                Application application = startWhenPossible(settings, new Services(settings, stage, mishaps), pool);
                BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            Publishers publishers = new Publishers(application, settings, mishaps, seed + 1);
            if (!settings.billing()) {
                publishers.start();
            }
            Watchlist watchlist = new Watchlist();
            watchlist.start(application.waybill().subjectKeys(), new Readings(settings.folder(), settings.name()));
            stage.say("ready " + System.currentTimeMillis());
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                String[] word = order.split(" ", -1);
                switch (word[0]) {
                    case "rate" -> publishers.rate(Integer.parseInt(word[1]));
                    case "mishaps" -> mishaps.turn(Boolean.parseBoolean(word[1]));
                    case "poison" -> publishers.poison();
                    case "watch" -> watchlist.add(Copy.parse(order.substring("watch ".length())));
                    case "arm" -> stage.arm(Window.valueOf(word[1]));
                    case "release" -> stage.release();
                    default -> throw new IllegalArgumentException("No such order: " + order);
                }
            }
            publishers.rate(0);
            stage.release();
        }
        System.exit(0);
    }

    private static Application startWhenPossible(NodeSettings settings, Services services, DataSource pool)
            throws InterruptedException {
        ProcessHandle harness = ProcessHandle.current().parent().orElseThrow();
        while (true) {
            try {
                return settings.spring()
                        ? new SpringShop(settings, services, pool)
                        : new PlainApplication(settings, services, pool);
            } catch (WaybillException | NestedRuntimeException e) {
                if (!harness.isAlive()) {
                    throw e;
                }
                LOG.info("Could not start yet: {}", e.toString());
                Thread.sleep(250);
            }
        }
    }
}
