package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SetupException;
import dev.waybill.cli.config.Durations;
import dev.waybill.cli.output.Confirmation;
import dev.waybill.cli.output.Output;
import dev.waybill.cli.output.Terminal;
import dev.waybill.settings.Nearest;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.logging.LogManager;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Runs a command by the rules that all of them share: an error is one line, and decides the exit status. */
public final class Cli {

    private static final String LOG_LEVEL = "org.slf4j.simpleLogger.defaultLogLevel";

    /** A command with just one of its subcommands. */
    record Branch(Object top, Class<?> subcommand) {}

    private Cli() {}

    public static CommandLine commandLine(Object command, Map<String, String> environment) {
        return commandLine(command, environment, Terminal.ofThisProcess());
    }

    /** It prints UTF-8 whatever the locale, which in a container would turn every other letter into a question mark. */
    public static CommandLine commandLine(Object command, Map<String, String> environment, Terminal terminal) {
        Map<Class<?>, Supplier<?>> mixins = Map.of(
                DatabaseOptions.class, () -> new DatabaseOptions(environment),
                Output.class, () -> new Output(terminal, environment),
                Confirmation.class, () -> new Confirmation(terminal));
        IFactory factory = new IFactory() {
            @Override
            public <K> K create(Class<K> type) throws Exception {
                Supplier<?> mixin = mixins.get(type);
                return mixin == null ? CommandLine.defaultFactory().create(type) : type.cast(mixin.get());
            }
        };
        CommandLine line = command instanceof Branch branch
                ? new CommandLine(branch.top(), factory).addSubcommand(new CommandLine(branch.subcommand(), factory))
                : new CommandLine(command, factory);
        offerTenant(line);
        return line.registerConverter(Duration.class, Cli::duration)
                .registerConverter(When.class, When::parse)
                .setOut(new PrintWriter(terminal.out(), true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setColorScheme(Help.defaultColorScheme(terminal.hasColour(environment) ? Ansi.ON : Ansi.OFF))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(
                        (error, arguments) -> report(error.getCommandLine(), misuse(error), ExitStatus.USAGE))
                .setExecutionExceptionHandler(
                        (error, failed, parsed) -> report(failed, ErrorLine.of(error), status(error)));
    }

    /** Returns the exit status. */
    public static int execute(CommandLine command, String... arguments) {
        silenceLibraries();
        try {
            return command.execute(arguments);
        } finally {
            command.getOut().flush();
        }
    }

    private static void offerTenant(CommandLine line) {
        if (line.getCommand() instanceof OperatorCommand command && command instanceof TakesTenant) {
            line.addMixin("tenant", command.tenant);
        }
        line.getSubcommands().values().forEach(Cli::offerTenant);
    }

    /** A command says what matters itself, and the driver's log would repeat a malformed URL, password and all. */
    private static void silenceLibraries() {
        System.getProperties().putIfAbsent(LOG_LEVEL, "off");
        LogManager.getLogManager().reset();
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static int status(Exception error) {
        if (error instanceof CommandFailure failure) {
            return failure.status();
        }
        return error instanceof SetupException ? ExitStatus.USAGE : ExitStatus.FAILED;
    }

    private static String misuse(ParameterException error) {
        String problem = error instanceof UnmatchedArgumentException unmatched
                ? unknown(unmatched)
                : ErrorLine.of(error).replaceFirst("\\.?$", ".");
        return problem + " See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.";
    }

    /** Names only the first stray word, without its value: what follows a guessed --password or -p is a password. */
    private static String unknown(UnmatchedArgumentException error) {
        String word = ErrorLine.of(error.getUnmatched().get(0)).replaceFirst("=.*", "");
        CommandSpec command = error.getCommandLine().getCommandSpec();
        Optional<String> near = Nearest.to(
                        word, (error.isUnknownOption() ? command.optionsMap() : command.subcommands()).keySet())
                .filter(name -> name.length() > 2);
        String shown = near.isPresent() ? word : word.replaceFirst("^(-\\w).+", "$1");
        return "Unknown " + (error.isUnknownOption() ? "option " : "argument ") + shown + " here."
                + near.map(name -> " Did you mean " + name + "?").orElse("");
    }

    private static int report(CommandLine command, String message, int status) {
        command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + ErrorLine.of(message));
        return status;
    }
}
