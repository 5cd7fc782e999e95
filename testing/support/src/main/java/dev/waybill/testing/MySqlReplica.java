package dev.waybill.testing;

import dev.waybill.testing.MySqlServer.Brand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A replica that reads the binlog. It begins as a snapshot of the primary's files, from which it recovers. */
final class MySqlReplica extends Replica {

    private final MySqlServer primary;
    private final MySqlServer replica;
    private final boolean mysql;

    MySqlReplica(MySqlServer primary) throws IOException {
        super(primary);
        this.primary = primary;
        this.replica = new MySqlServer(primary.brand());
        this.mysql = primary.brand() == Brand.MYSQL;
        if (mysql) {
            install("source");
            install("replica");
        }
        primary.copyFilesTo(replica);
        for (String primarysOwn : List.of("auto.cnf", "server.sock", "server.sock.lock")) {
            Files.deleteIfExists(replica.data().resolve(primarysOwn));
        }
        if (mysql) {
            followFromTheBinlogsEnd();
        } else {
            followFromTheLastGtid();
        }
        replica.administer("START REPLICA");
    }

    @Override
    public void catchUp() {
        String[] end = primary.administer(mysql ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .get(0)
                .split(" ", -1);
        String wait = "SELECT %s_POS_WAIT('%s', %s, 1) >= 0".formatted(mysql ? "SOURCE" : "MASTER", end[0], end[1]);
        Wait.until(() -> {
            String arrived = replica.administer(wait).get(0);
            if (arrived.equals("null")) {
                throw new IllegalStateException("Replication has stopped: " + status());
            }
            return arrived.equals("1");
        });
    }

    /** Semi-synchronous, in the form that shows no commit before the replica has it, and never gives up waiting. */
    @Override
    public void makeSynchronous() {
        String source = "rpl_semi_sync_" + (mysql ? "source" : "master");
        primary.administer("SET GLOBAL " + source + "_wait_point = AFTER_SYNC");
        primary.administer("SET GLOBAL " + source + "_timeout = 3600000");
        replica.administer("STOP REPLICA IO_THREAD");
        replica.administer("SET GLOBAL rpl_semi_sync_" + (mysql ? "replica" : "slave") + "_enabled = ON");
        primary.administer("SET GLOBAL " + source + "_enabled = ON");
        replica.administer("START REPLICA IO_THREAD");
        Wait.until(() -> primary.administer("SHOW GLOBAL STATUS LIKE '" + source + "_clients'")
                .get(0)
                .endsWith(" 1"));
        catchUp();
    }

    @Override
    public void promote() throws IOException {
        link.close();
        Wait.until(() -> status().contains("has read all relay log"));
        replica.administer("STOP REPLICA");
        replica.administer("RESET REPLICA ALL");
        replica.crash();
        swap(primary.data(), replica.data());
        primary.start();
    }

    @Override
    public DatabaseServer recoverOldPrimary() {
        replica.restartWith();
        return replica;
    }

    @Override
    public void close() throws IOException {
        link.close();
        replica.remove();
    }

    private void install(String side) {
        String plugin = "rpl_semi_sync_" + side;
        if (primary.administer("SELECT 1 FROM mysql.plugin WHERE name = '" + plugin + "'")
                .isEmpty()) {
            primary.administer("INSTALL PLUGIN " + plugin + " SONAME 'semisync_" + side + ".so'");
        }
    }

    /** Recovery cuts the binlog back to its last whole transaction. */
    private void followFromTheBinlogsEnd() throws IOException {
        List<String> binlogs = Files.readAllLines(replica.data().resolve("binlog.index"));
        Path last = replica.data().resolve(binlogs.get(binlogs.size() - 1));
        // Parallel workers would wait a minute for the rest of a transaction that the cut has torn.
        startReplica("--loose-replica-parallel-workers=0");
        replica.administer("""
                CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d, SOURCE_USER = 'root',
                    GET_SOURCE_PUBLIC_KEY = 1, SOURCE_LOG_FILE = '%s', SOURCE_LOG_POS = %d""".formatted(link.port(), last.getFileName(), Files.size(last)));
    }

    private void followFromTheLastGtid() {
        startReplica("--log-slave-updates");
        replica.administer("SET GLOBAL gtid_slave_pos = @@gtid_binlog_pos");
        replica.administer("CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = " + link.port()
                + ", MASTER_USER = 'root', MASTER_USE_GTID = slave_pos");
    }

    /** One thread that synced each commit would fall behind. Only its process is ever killed, so it loses nothing. */
    private void startReplica(String option) {
        replica.restartWith("--server-id=2", "--innodb-flush-log-at-trx-commit=2", "--sync-binlog=0", option);
    }

    private String status() {
        return replica.administer("SHOW REPLICA STATUS").toString();
    }
}
