/** Looking at FAILED events, and retrying or skipping them. */
@NullMarked
package dev.waybill.cli.failed;

import org.jspecify.annotations.NullMarked;
