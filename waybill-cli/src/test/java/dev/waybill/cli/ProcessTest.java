package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: exit statuses, encodings, pipes and shells. */
@Timeout(120)
@Tag("slow")
class ProcessTest {

    @AutoClose
    private static final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void aScriptSeesAFailureRetriesItAndReadsOnlyJson() throws Exception {
        shop.publish("bad1", "東京", "Konto 1 fehlt in München");

        Invocation failed = shell("LC_ALL=C waybill failed show --json; waybill status >/dev/null");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.err()).isEmpty();
        assertThat(failed.json().at("/failed/0/event/key").asText()).isEqualTo("東京");

        shop.broken.set(false);
        Invocation retried = shell(
                "echo y | waybill failed retry --all; echo $?; waybill failed retry --subscription ledger --all --yes");
        assertThat(retried.out()).startsWith("2\nRetried 1 event.").doesNotContain("\033");
        assertThat(retried.status()).isZero();
        shop.awaitPosted("bad1");
    }

    @Test
    void aWatchEndsWithItsReader() throws Exception {
        assertThat(shell("waybill status --watch --interval 100ms --json | head -n 2")
                        .out())
                .hasLineCount(2)
                .contains("\"ledger\"");
    }

    @Test
    void bashCompletesCommandsAndOptions(@TempDir Path folder) throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"), Invocation.of("completion").out());

        assertThat(shell("""
                source '%s'
                try() { COMP_WORDS=(waybill "$@"); COMP_CWORD=$#; COMP_LINE="waybill $*"; _complete_waybill; echo "${COMPREPLY[@]}"; }
                try fai; try failed re; try failed retry --dr""".formatted(script)).out().lines()).containsExactly("failed", "retry", "--dry-run");
    }

    private static Invocation shell(String script) throws IOException, InterruptedException {
        ProcessBuilder bash = new ProcessBuilder(
                "bash",
                "-c",
                "waybill() { \"$JAVA\" -XX:TieredStopAtLevel=1 " + Main.class.getName() + " \"$@\"; }\n" + script);
        bash.environment().putAll(shop.environment());
        bash.environment().put("JAVA", ChildJvm.JAVA);
        bash.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        bash.environment().remove("JAVA_TOOL_OPTIONS");
        Process process = bash.start();
        String out = new String(process.getInputStream().readAllBytes(), UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
        return new Invocation(process.waitFor(), out, err);
    }
}
