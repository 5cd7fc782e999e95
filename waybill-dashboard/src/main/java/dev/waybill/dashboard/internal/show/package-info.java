/** What the templates use: links, formats, charts and payloads. */
@NullMarked
package dev.waybill.dashboard.internal.show;

import org.jspecify.annotations.NullMarked;
