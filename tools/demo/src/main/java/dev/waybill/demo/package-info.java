/**
 * {@code ./waybill demo}. The process that the user starts is the {@link dev.waybill.demo.Director}: it starts {@link
 * dev.waybill.demo.Worker} processes, kills them, and ends with the {@link dev.waybill.demo.Audit}.
 *
 * <p>Every child process ends when its standard input does, so none outlives the director, however that dies.
 */
@NullMarked
package dev.waybill.demo;

import org.jspecify.annotations.NullMarked;
