package dev.waybill.cli.sealing;

import dev.waybill.Person;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.output.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Objects;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** The argument of {@code --field} or {@code --subject}. No error quotes its value. */
public final class FieldValue {

    public static final String HELP =
            "A field with a blind index, and its value. With - as the value it is read from standard input, which keeps"
                    + " it out of the shell's history. It needs the keyring.";

    static final String SUBJECT_HELP =
            "The subject with exactly this id. With - it is read from standard input. It needs the keyring.";

    private FieldValue() {}

    public static Person person(String argument, KeyringOption keyring, Terminal terminal) {
        int equals = argument.indexOf('=');
        if (equals < 1) {
            throw CommandFailure.usage("Give --field as NAME=VALUE, such as taxId=DE123456789.");
        }
        return Person.withField(
                argument.substring(0, equals),
                value(argument.substring(equals + 1), "NAME=-", terminal),
                keyring.load());
    }

    static Person subject(String argument, KeyringOption keyring, Terminal terminal) {
        return Person.withSubject(value(argument, "-", terminal), keyring.load());
    }

    private static String value(String given, String forInput, Terminal terminal) {
        if (given.indexOf('\uFFFD') >= 0) {
            throw CommandFailure.usage(
                    "This locale has garbled the value. Give " + forInput + " and the value on standard input.");
        }
        return given.equals("-") ? line(terminal) : given;
    }

    private static String line(Terminal terminal) {
        try {
            return Objects.requireNonNullElse(new BufferedReader(new UnicodeReader(terminal.in())).readLine(), "");
        } catch (IOException e) {
            throw CommandFailure.usage("Could not read the value from standard input as UTF-8 text.");
        }
    }
}
