package dev.waybill.bench.jvm;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.worker.Reply;
import dev.waybill.bench.worker.Request;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DriverLogin;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;

/** A contender at work in one run, in one JVM or several. Closing it leaves them idle. */
public final class Nodes implements AutoCloseable {

    private final List<Jvm> jvms = new ArrayList<>();

    public Nodes(Jvms all, Entrant entrant, int count) throws IOException {
        for (int node = 0; node < count; node++) {
            jvms.add(all.of(entrant, node));
        }
    }

    /** Returns the contender's settings. */
    public String open(Entrant entrant, int threads, Job job, Arena arena, DriverLogin login) {
        Request open = new Request.Open(
                entrant,
                threads,
                job,
                new Request.Login(
                        login.url(), requireNonNullElse(login.user(), ""), requireNonNullElse(login.password(), "")),
                arena.schema,
                arena.dialect.session(arena.schema));
        return ask(jvms, node -> open).get(0).settings();
    }

    public void deliver() {
        ask(jvms, node -> new Request.Deliver());
    }

    public void delayListener(Duration delay) {
        ask(jvms, node -> new Request.Delay(delay.toMillis()));
    }

    /** The nodes share the publishing threads. */
    public void pay(int from, int to, int perSecond) {
        ask(jvms, node -> new Request.Pay(new Load(from, to, perSecond, node, jvms.size())));
    }

    public void backlog(int events) {
        ask(jvms.subList(0, 1), node -> new Request.Backlog(events));
    }

    public long posted() {
        return sum(new Request.Count(), Reply::posted);
    }

    public long roundTrips() {
        return sum(new Request.Count(), Reply::roundTrips);
    }

    public long liveHeapBytes() {
        return sum(new Request.Collect(), Reply::heapBytes);
    }

    @Override
    public void close() throws InterruptedException {
        ask(jvms, node -> new Request.Close());
        // Its garbage is not left to its next run, which may be another listener's.
        ask(jvms, node -> new Request.Collect());
        for (Jvm jvm : jvms) {
            jvm.awaitIdle();
        }
    }

    private long sum(Request request, ToLongFunction<Reply> part) {
        return ask(jvms, node -> request).stream().mapToLong(part).sum();
    }

    /** They work at the same time. */
    private static List<Reply> ask(List<Jvm> jvms, IntFunction<Request> request) {
        for (int node = 0; node < jvms.size(); node++) {
            jvms.get(node).send(request.apply(node));
        }
        List<Reply> replies = jvms.stream().map(Jvm::reply).toList();
        for (Reply reply : replies) {
            if (!reply.failure().isEmpty()) {
                throw CommandFailure.failed(reply.failure());
            }
        }
        return replies;
    }
}
