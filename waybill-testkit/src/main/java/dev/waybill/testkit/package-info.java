/**
 * Tests of an application's events and listeners, on its real database and without sleeping. Start at {@link
 * dev.waybill.testkit.WaybillTestKit}.
 */
@NullMarked
package dev.waybill.testkit;

import org.jspecify.annotations.NullMarked;
