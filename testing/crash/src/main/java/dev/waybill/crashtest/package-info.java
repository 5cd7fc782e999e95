/** The crash test's command, its course and its report. */
@NullMarked
package dev.waybill.crashtest;

import org.jspecify.annotations.NullMarked;
