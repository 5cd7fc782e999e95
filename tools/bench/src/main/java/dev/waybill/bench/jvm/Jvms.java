package dev.waybill.bench.jvm;

import dev.waybill.bench.contenders.Entrant;
import dev.waybill.bench.worker.Worker;
import dev.waybill.cli.CommandFailure;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A JVM for each library, or several for a run with several nodes. Each starts when first asked for, and stays. */
public final class Jvms implements AutoCloseable {

    private static final List<String> HEAP = List.of("-Xms256m", "-Xmx256m");
    private static final List<String> MANNERS =
            List.of("-XX:+ExitOnOutOfMemoryError", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

    private final List<String> forAll;
    private final List<String> forWaybill;
    private final PrintWriter log;
    private final Map<String, Jvm> running = new ConcurrentHashMap<>();

    /** Takes options for every JVM, and further ones for Waybill's first node alone. */
    public Jvms(List<String> forAll, List<String> forWaybill, PrintWriter log) {
        this.forAll = Stream.concat(HEAP.stream(), forAll.stream()).toList();
        this.forWaybill = forWaybill;
        this.log = log;
    }

    public String describe() {
        return String.join(" ", forAll)
                + (forWaybill.isEmpty() ? "" : ", and for Waybill " + String.join(" ", forWaybill));
    }

    Jvm of(Entrant entrant, int node) throws IOException {
        String name = entrant.jvm() + (node == 0 ? "" : "-" + (node + 1));
        Jvm jvm = running.get(name);
        if (jvm == null) {
            List<String> options = new ArrayList<>(MANNERS);
            options.addAll(forAll);
            if (entrant.isWaybill() && node == 0) {
                options.addAll(forWaybill);
            }
            String classPath = entrant.needsFrameworks() ? withFrameworks() : System.getProperty("java.class.path");
            jvm = new Jvm(name, options, classPath, Worker.class, log);
            running.put(name, jvm);
        }
        return jvm;
    }

    /** From any thread, and in the middle of a run. */
    public void stop() {
        running.values().forEach(Jvm::stop);
    }

    @Override
    public void close() {
        running.values().forEach(Jvm::close);
    }

    /** The build leaves the contenders' class path in a file beside their classes. */
    private static String withFrameworks() throws IOException {
        try {
            Path classes = Path.of(Worker.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            Path list = classes.resolveSibling("classpath");
            if (!Files.exists(list)) {
                throw CommandFailure.failed(list + " is missing. Run ./mvnw compile -pl tools/bench -am to make it.");
            }
            return classes + File.pathSeparator + Files.readString(list).strip();
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
