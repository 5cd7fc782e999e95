/** What each page shows. The same record is the JSON API's answer. */
@NullMarked
package dev.waybill.dashboard.internal.views;

import org.jspecify.annotations.NullMarked;
