package dev.waybill.internal.deliver.policy;

/** The limit on attempts that were never heard of again. A schedule of days must not let an event kill nodes for days. */
public final class UnfinishedAttempts {

    /** So many in a row make an event FAILED. An innocent one that shares a crash or two stays below it. */
    public static final int LIMIT = 5;

    private UnfinishedAttempts() {}
}
