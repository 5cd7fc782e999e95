/**
 * What stands in for the tables under the test kit's in-memory node. Payloads go through the real pipelines, and failures
 * through the real retry policy.
 */
@NullMarked
package dev.waybill.internal.memory;

import org.jspecify.annotations.NullMarked;
