package dev.waybill.cli;

/** Ends a command with a message for its user and an exit status. */
public final class CommandFailure extends RuntimeException {

    private final int status;

    private CommandFailure(int status, String message) {
        super(message);
        this.status = status;
    }

    public static CommandFailure usage(String message) {
        return new CommandFailure(ExitStatus.USAGE, message);
    }

    public static CommandFailure failed(String message) {
        return new CommandFailure(ExitStatus.FAILED, message);
    }

    public int status() {
        return status;
    }
}
