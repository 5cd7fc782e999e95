package dev.waybill.cli.relay;

import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import java.util.Map;
import java.util.TreeMap;

/** One line of what {@code --check} found. */
record Finding(String verdict, String subject, String detail, int status) {

    static Finding ok(String subject, String detail) {
        return new Finding("ok", subject, detail, ExitStatus.DONE);
    }

    static Finding warning(String subject, String detail) {
        return new Finding("warning", subject, detail, ExitStatus.DONE);
    }

    static Finding failed(String subject, String detail) {
        return new Finding("failed", subject, detail, ExitStatus.FAILED);
    }

    Finding exitingWith(int exitStatus) {
        return new Finding(verdict, subject, detail, exitStatus);
    }

    String line() {
        return String.format("%-8s", verdict) + ErrorLine.of(subject + ": " + detail);
    }

    Map<String, String> fields() {
        return new TreeMap<>(Map.of("verdict", verdict, "subject", subject, "detail", ErrorLine.of(detail)));
    }
}
