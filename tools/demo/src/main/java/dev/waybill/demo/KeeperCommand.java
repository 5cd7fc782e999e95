package dev.waybill.demo;

import dev.waybill.cli.CommandFailure;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** How to start a {@link ServerKeeper} on this system, as this user. */
final class KeeperCommand {

    private static final String NOBODY = "65534";

    private KeeperCommand() {}

    static List<String> in(Path directory) throws IOException {
        List<String> command = new ArrayList<>();
        if (isOnPath("setsid")) {
            // Out of reach of a SIGKILL to the whole process group, which would orphan the server.
            command.add("setsid");
        }
        String classPath = Jvm.classPath();
        // PostgreSQL refuses root. The library hides root in a user namespace, which most containers forbid.
        if ("root".equals(System.getProperty("user.name")) && !canUnshare()) {
            if (!isOnPath("setpriv")) {
                throw CommandFailure.usage(
                        "PostgreSQL does not run as root. Run the demo as another user, or give --url.");
            }
            command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
            classPath = copyClassPath(directory);
            Folders.giveTo(NOBODY, directory);
        }
        command.addAll(Jvm.command(
                classPath,
                List.of("-Djava.io.tmpdir=" + directory, "-Dorg.slf4j.simpleLogger.defaultLogLevel=off"),
                ServerKeeper.class));
        command.add(directory.toString());
        return command;
    }

    /** The originals are in root's home, where another user cannot read them. */
    private static String copyClassPath(Path directory) throws IOException {
        List<String> copies = new ArrayList<>();
        for (String entry : Jvm.classPath().split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && Files.exists(Path.of(entry))) {
                Path copy = directory.resolve("class-path-" + copies.size());
                Folders.copy(Path.of(entry), copy);
                copies.add(copy.toString());
            }
        }
        return String.join(File.pathSeparator, copies);
    }

    /** The library's own test. Calling it here would leave a temporary file if this process were killed. */
    private static boolean canUnshare() throws IOException {
        return isOnPath("unshare")
                && new ProcessBuilder("unshare", "-U", "id", "-un")
                                .start()
                                .onExit()
                                .join()
                                .exitValue()
                        == 0;
    }

    private static boolean isOnPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .anyMatch(folder -> new File(folder, program).canExecute());
    }
}
