package dev.waybill.testing;

import java.io.IOException;

/** A private database server. It stops, and its files go, when the JVM exits. */
public interface DatabaseServer {

    /** Set this system property to true before any server starts, and all keep their files on disk, with fsync on. */
    String DURABLE = "waybill.durable";

    int port();

    /** An empty database, which is dropped when it is closed. */
    TestDatabase newDatabase();

    /** A database as the preparation leaves it, for less than it costs to run that. Pass the same instance each time. */
    TestDatabase newDatabase(Preparation preparation);

    /** The JDBC URL of a database, user included, reached through this port of the loopback address. */
    String url(String database, int port);

    void drop(String database);

    /** Stops without a checkpoint, so that the next start must recover. */
    void crash();

    /** Returns once the server accepts connections. */
    void start();

    /** Starts a replica of this server. It can have one at a time. */
    Replica newReplica() throws IOException;
}
