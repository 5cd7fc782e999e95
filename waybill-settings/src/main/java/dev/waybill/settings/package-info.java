/**
 * The settings that the relay's file and applications' properties share. A record's components are its section's settings,
 * and the record applies them to the library's builders. This is for Waybill's own modules, and may change in any release.
 */
@NullMarked
package dev.waybill.settings;

import org.jspecify.annotations.NullMarked;
