package dev.waybill.crashtest.cluster;

import dev.waybill.crashtest.workload.NodeMain;
import dev.waybill.crashtest.workload.NodeSettings;
import dev.waybill.testing.ChildJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.spi.ToolProvider;

/** How nodes are launched: from a copy of the classes, and as cheaply as a JVM can start. */
final class Jvm {

    private final Path folder;
    private final String classPath;

    Jvm(Path folder) {
        this.folder = folder;
        List<String> entries = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            // To the jar tool, an empty entry would be the root of the file system.
            if (!entry.isEmpty()) {
                boolean packed = !Files.isDirectory(Path.of(entry));
                entries.add(packed ? entry : pack(entry, "classes" + entries.size() + ".jar"));
            }
        }
        classPath = String.join(File.pathSeparator, entries);
    }

    /** The library that skews a process's clock, if the launcher could get it. */
    static Optional<String> faketime() {
        return Optional.ofNullable(System.getenv("WAYBILL_TEST_FAKETIME")).filter(path -> !path.isEmpty());
    }

    /** @param archive whether to save its classes as it exits, for all later JVMs to start from */
    ProcessBuilder command(NodeSettings settings, long seed, Duration skew, boolean archive) {
        Path classes = folder.resolve("classes.jsa");
        List<String> options = new ArrayList<>(
                List.of("-XX:-UsePerfData", "-Xms128m", "-Xmx256m", "-Xlog:disable", "-Dcrashtest.seed=" + seed));
        if (archive || Files.exists(classes)) {
            options.add((archive ? "-XX:ArchiveClassesAtExit=" : "-XX:SharedArchiveFile=") + classes);
        }
        File log = folder.resolve(settings.name() + ".log").toFile();
        ProcessBuilder builder = ChildJvm.shortLived(classPath, options, NodeMain.class, settings.toArguments())
                .redirectError(ProcessBuilder.Redirect.appendTo(log));
        if (!skew.isZero()) {
            builder.environment()
                    .putAll(Map.of(
                            "LD_PRELOAD",
                            faketime().orElseThrow(),
                            "FAKETIME",
                            String.format(Locale.ROOT, "%+d", skew.toSeconds()),
                            "FAKETIME_DONT_FAKE_MONOTONIC",
                            "1",
                            "FAKETIME_FORCE_MONOTONIC_FIX",
                            "0"));
        }
        return builder;
    }

    /** Only classes from jars can be archived. */
    private String pack(String directory, String name) {
        String jar = folder.resolve(name).toString();
        if (ToolProvider.findFirst("jar").orElseThrow().run(System.err, System.err, "-c0Mf", jar, "-C", directory, ".")
                != 0) {
            throw new IllegalStateException("Could not copy " + directory + " to " + jar + ".");
        }
        return jar;
    }
}
