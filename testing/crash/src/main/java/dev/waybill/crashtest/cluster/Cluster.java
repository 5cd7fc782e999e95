package dev.waybill.crashtest.cluster;

import dev.waybill.crashtest.Plan;
import dev.waybill.crashtest.check.Privacy;
import dev.waybill.crashtest.check.Records;
import dev.waybill.crashtest.workload.Acknowledgements;
import dev.waybill.crashtest.workload.Amounts;
import dev.waybill.crashtest.workload.Archive;
import dev.waybill.crashtest.workload.NodeSettings;
import dev.waybill.crashtest.workload.Readings;
import dev.waybill.crashtest.workload.Receiver;
import dev.waybill.crashtest.workload.Services;
import dev.waybill.crashtest.workload.Tables;
import dev.waybill.schema.Keyring;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.MySqlServer;
import dev.waybill.testing.PgBouncer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Replica;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The servers, the shop's nodes and, with a broker, two of billing. */
public final class Cluster implements AutoCloseable {

    private static final int BILLINGS = 2;

    /** Saving the classes takes seconds, and halves the cost of each start. */
    private static final int SECONDS_WORTH_AN_ARCHIVE = 60;

    private final Plan plan;
    private final Path folder;
    private final Diary diary;
    private final Jvm jvm;
    private final Tally activity = new Tally();
    private final List<TestDatabase> databases = new ArrayList<>();
    private final List<Node> nodes = new CopyOnWriteArrayList<>();
    private final List<String> surprises = new CopyOnWriteArrayList<>();
    private final AtomicInteger halts = new AtomicInteger();
    private final AtomicInteger failovers = new AtomicInteger();
    private final List<Records.Published> lostInFailover = new CopyOnWriteArrayList<>();
    private final List<Privacy.Span> lossyTimes = new CopyOnWriteArrayList<>();
    private final @Nullable PgBouncer pgBouncer;
    private final @Nullable Broker broker;
    private volatile List<String> load = List.of();

    public Cluster(Plan plan, Path folder, Diary diary) throws IOException {
        this.plan = plan;
        this.folder = folder;
        this.diary = diary;
        System.setProperty(DatabaseServer.DURABLE, "true");
        Files.createFile(Receiver.fileIn(folder));
        Files.createFile(Acknowledgements.fileIn(folder));
        Files.createFile(Readings.fileIn(folder));
        Files.createFile(Archive.fileIn(folder));
        Keyring.generate().saveAs(Amounts.keyringIn(folder));
        jvm = new Jvm(folder);
        // Billing must not fail over with the shop: no broker sends again what an inbox has acknowledged.
        DatabaseServer server = server(!plan.failsOver());
        pgBouncer = plan.pgBouncer() ? new PgBouncer((PostgresServer) server, "transaction") : null;
        broker = plan.broker() == null ? null : Broker.start(plan.broker());
        addService(false, plan.shops(), server, pgBouncer);
        if (broker != null) {
            addService(true, BILLINGS, server(true), null);
        }
    }

    public void start() throws InterruptedException {
        // A frozen child would not notice that the harness has gone.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        if (plan.seconds() >= SECONDS_WORTH_AN_ARCHIVE) {
            archiveClasses();
        }
        nodes.forEach(node -> node.start(Duration.ZERO, false));
        awaitReady();
    }

    public void awaitReady() {
        Wait.until(() -> nodes.stream().allMatch(node -> node.life().isReady()));
    }

    /** Waits until an event has committed that every consumer is owed. */
    public void awaitEventsForAll() {
        Wait.until(() -> databases.get(0).number("SELECT count(*) FROM published WHERE account LIKE '%hot-%'") > 0);
    }

    /** Sets the events per second of all publishers together, and whether the services' own code fails. */
    public void setLoad(int rate, boolean mishaps) {
        load = List.of("rate " + (rate + plan.shops() - 1) / plan.shops(), "mishaps " + mishaps);
        nodes.forEach(Node::tellLoad);
    }

    public void pausePublishers() {
        nodes.forEach(node -> node.life().tell("rate 0"));
    }

    public void resumePublishers() {
        nodes.forEach(Node::tellLoad);
    }

    /** Crashes the shop's server and promotes its replica. PgBouncer's idle clients notice only a pause. */
    public void failOverTo(Replica replica) throws IOException {
        TestDatabase shop = databases.get(0);
        Optional<PgBouncer> pooler = Optional.ofNullable(pgBouncer);
        pooler.ifPresent(PgBouncer::pause);
        shop.server().crash();
        failovers.incrementAndGet();
        replica.promote();
        shop.reconnect();
        pooler.ifPresent(PgBouncer::resume);
    }

    /** Notes events that an asynchronous failover has lost, and the time from which its lost commits are. */
    public void lose(List<Records.Published> events, Privacy.Span time) {
        lossyTimes.add(time);
        diary.note("The failover lost " + events.size() + " events.");
        lostInFailover.addAll(events);
    }

    public List<Records.Published> lostInFailover() {
        return List.copyOf(lostInFailover);
    }

    public void closeSilencedConnections() {
        nodes.forEach(node -> node.proxy().closeSilenced());
        broker().ifPresent(running -> running.proxy().closeSilenced());
    }

    public Plan plan() {
        return plan;
    }

    public Path folder() {
        return folder;
    }

    public Diary diary() {
        return diary;
    }

    public List<Node> nodes() {
        return List.copyOf(nodes);
    }

    public List<DatabaseServer> servers() {
        return databases.stream().map(TestDatabase::server).distinct().toList();
    }

    /** The shop's, then billing's if there is a broker. */
    public List<TestDatabase> databases() {
        return List.copyOf(databases);
    }

    public Optional<Broker> broker() {
        return Optional.ofNullable(broker);
    }

    public boolean canSkewClocks() {
        return Jvm.faketime().isPresent();
    }

    /** What the workload and the operator did. */
    public Tally activity() {
        return activity;
    }

    /** How many JVMs poison events have halted. */
    public int halts() {
        return halts.get();
    }

    /** What went wrong without being planned. Any of it fails the run. */
    public List<String> surprises() {
        return List.copyOf(surprises);
    }

    public void surprise(String what) {
        diary.note(what);
        surprises.add(what);
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
        if (pgBouncer != null) {
            pgBouncer.close();
        }
    }

    List<Privacy.Span> lossyTimes() {
        return List.copyOf(lossyTimes);
    }

    int failovers() {
        return failovers.get();
    }

    Jvm jvm() {
        return jvm;
    }

    List<String> load() {
        return load;
    }

    void endedByItself(Node node, int status) {
        if (status == Services.HALTED) {
            halts.incrementAndGet();
            diary.note("A poison event halted " + node);
        } else {
            surprise(node + " exited with status " + status + ".");
        }
    }

    private DatabaseServer server(boolean shared) {
        if (plan.database() == Plan.Database.POSTGRES) {
            return shared ? PostgresServer.shared() : PostgresServer.unshared();
        }
        MySqlServer.Brand brand = MySqlServer.Brand.valueOf(plan.database().name());
        return shared ? MySqlServer.shared(brand) : MySqlServer.unshared(brand);
    }

    private void addService(boolean billing, int size, DatabaseServer server, @Nullable PgBouncer pooler)
            throws IOException {
        TestDatabase database = server.newDatabase();
        Tables.create(database);
        databases.add(database);
        for (int slot = 0; slot < size; slot++) {
            TcpProxy proxy = new TcpProxy(pooler == null ? server.port() : pooler.port());
            String url =
                    pooler == null ? server.url(database.name(), proxy.port()) : pooler.url(database, proxy.port());
            String address = broker == null ? "" : broker.address();
            boolean spring = plan.spring() && !billing;
            NodeSettings settings = new NodeSettings(
                    billing,
                    slot,
                    url,
                    databases.get(0).url(),
                    address,
                    plan.cdc(),
                    spring,
                    plan.tenants(),
                    plan.mix(),
                    plan.timeoutSeconds(),
                    folder);
            nodes.add(new Node(settings, proxy, this));
        }
    }

    private void archiveClasses() throws InterruptedException {
        Node first = nodes.get(0);
        first.start(Duration.ZERO, true);
        first.life().tell("rate 200");
        Wait.until(() -> databases.get(0).number("SELECT count(*) FROM applied") > 300);
        first.life().stop();
    }
}
