/** What listeners, external calls and relays share about failures: when they are an outage, and when to give up. */
@NullMarked
package dev.waybill.internal.deliver.policy;

import org.jspecify.annotations.NullMarked;
