/** The JSON form of what the operations report. It is exported to the command, the dashboard and the starter. */
@NullMarked
package dev.waybill.internal.json;

import org.jspecify.annotations.NullMarked;
