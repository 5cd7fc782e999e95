/** What a webhook's URL, headers and secret must be like. */
@NullMarked
package dev.waybill.internal.webhook;

import org.jspecify.annotations.NullMarked;
