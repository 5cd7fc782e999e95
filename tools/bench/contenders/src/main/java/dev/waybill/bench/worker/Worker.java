package dev.waybill.bench.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutionException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A contender's JVM. Between runs it has no connection and no thread at work, and only waits for a line of input. */
public final class Worker {

    private static final Logger JAVA_LOGGING = Logger.getLogger("");

    private @Nullable Run run;

    private Worker() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Exiting cannot fail.
    public static void main(String[] arguments) throws IOException {
        // In the middle of a request, it would not see its input end.
        ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().thenRun(() -> System.exit(1)));
        JAVA_LOGGING.setLevel(Level.SEVERE);
        ObjectMapper json = new ObjectMapper();
        Worker worker = new Worker();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            Reply reply = worker.answer(json.readValue(line, Request.class));
            System.out.println(Reply.MARK + json.writeValueAsString(reply));
        }
        System.exit(0);
    }

    private Reply answer(Request request) {
        String failure = "";
        try {
            obey(request);
        } catch (Exception e) {
            Throwable cause = e instanceof ExecutionException ? requireNonNull(e.getCause()) : e;
            cause.printStackTrace(System.err);
            failure = cause.toString();
        }
        return new Reply(
                failure,
                run == null ? "" : run.settings(),
                run == null ? 0 : run.posted(),
                CountingSockets.roundTrips(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }

    private void obey(Request request) throws Exception {
        if (request instanceof Request.Open open) {
            run = new Run(open);
        } else if (request instanceof Request.Deliver) {
            requireNonNull(run).deliver();
        } else if (request instanceof Request.Delay delay) {
            requireNonNull(run).delay(delay.millis());
        } else if (request instanceof Request.Pay pay) {
            requireNonNull(run).pay(pay.load());
        } else if (request instanceof Request.Backlog backlog) {
            requireNonNull(run).backlog(backlog.events());
        } else if (request instanceof Request.Collect) {
            System.gc();
        } else if (request instanceof Request.Close && run != null) {
            run.close();
            run = null;
        }
    }
}
