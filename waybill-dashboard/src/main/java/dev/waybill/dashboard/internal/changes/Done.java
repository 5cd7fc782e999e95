package dev.waybill.dashboard.internal.changes;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.waybill.dashboard.internal.http.Link;

/**
 * What a change did.
 *
 * @param count how many events, subscriptions or messages it touched
 * @param next the page that shows its effect
 */
public record Done(long count, String message, @JsonIgnore Link next) {}
