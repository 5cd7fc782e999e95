package dev.waybill.dashboard.internal.access;

import org.jspecify.annotations.Nullable;

/**
 * Someone who was let in.
 *
 * @param name null for a caller on this machine, whose changes are recorded under the process's user
 * @param hasSession whether they signed in by the dashboard's own form, and so can sign out
 */
public record Visitor(@Nullable String name, boolean readOnly, boolean hasSession) {}
