package dev.waybill.cli;

/** Marks an {@link OperatorCommand} that has {@code --tenant}. With it, the command is handed that tenant's operations. */
public interface TakesTenant {}
