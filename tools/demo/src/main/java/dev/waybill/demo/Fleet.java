package dev.waybill.demo;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The worker processes. One that is killed is replaced at once. */
final class Fleet implements AutoCloseable {

    static final int SIZE = 3;

    private static final Duration STOP_DEADLINE = Duration.ofSeconds(5);

    /** @param client the name by which the database knows this process */
    record Member(int number, String client, Child process) {}

    private final DemoSchema schema;
    private final Settings settings;
    private final List<Member> members = new ArrayList<>();
    private int started;

    Fleet(DemoSchema schema, Settings settings) {
        this.schema = schema;
        this.settings = settings;
    }

    void start() throws IOException {
        for (int number = 1; number <= SIZE; number++) {
            members.add(startMember(number));
        }
    }

    /** Those that have finished starting and are in a transaction that has written something. */
    List<Member> midTransaction(Connection connection) throws SQLException {
        List<String> writing = schema.dialect().writingClients(connection);
        return members.stream()
                .filter(member -> member.process().isReady() && writing.contains(member.client()))
                .toList();
    }

    void killAndReplace(Member victim) throws IOException {
        victim.process().kill();
        members.set(members.indexOf(victim), startMember(victim.number()));
    }

    /** What happened, if a worker has ended without being killed. */
    Optional<String> unplannedDeath() throws InterruptedException {
        for (Member member : members) {
            if (!member.process().isAlive()) {
                return Optional.of("Worker " + member.number() + " ended by itself: "
                        + member.process().lastWords());
            }
        }
        return Optional.empty();
    }

    /** Lets running calls finish, so that stopping loses nothing even without an outbox. */
    @Override
    public void close() {
        for (Member member : members) {
            member.process().dismiss();
        }
        for (Member member : members) {
            member.process().awaitExit(STOP_DEADLINE);
        }
    }

    private Member startMember(int number) throws IOException {
        started++;
        String client = schema.name() + " process " + started;
        return new Member(number, client, new Child(Worker.command(schema, client, settings)));
    }
}
