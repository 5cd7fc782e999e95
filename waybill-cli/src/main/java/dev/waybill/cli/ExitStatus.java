package dev.waybill.cli;

/** What every command exits with. Scripts rely on these. */
public final class ExitStatus {

    public static final int DONE = 0;
    public static final int FAILED = 1;
    /** Wrong usage or configuration: running it again unchanged cannot help. */
    public static final int USAGE = 2;

    private ExitStatus() {}
}
