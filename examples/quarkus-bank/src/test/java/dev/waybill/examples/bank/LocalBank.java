package dev.waybill.examples.bank;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs the packaged bank on a private PostgreSQL, and starts it again after a {@code kill -9}. */
public final class LocalBank {

    private static final int KILLED = 128 + 9;

    private LocalBank() {}

    public static void main(String[] options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(ChildJvm.JAVA));
        command.add("-Dquarkus.datasource.jdbc.url="
                + PostgresServer.shared().newDatabase().url());
        command.addAll(List.of(options));
        command.addAll(List.of("-jar", "quarkus-app/quarkus-run.jar"));
        int status;
        do {
            Process bank = new ProcessBuilder(command).inheritIO().start();
            Runtime.getRuntime().addShutdownHook(new Thread(bank::destroy));
            System.out.println("To crash the bank: kill -9 " + bank.pid());
            status = bank.waitFor();
        } while (status == KILLED);
        System.exit(status);
    }
}
