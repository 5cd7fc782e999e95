/** Whether all is well, and what operators did. */
@NullMarked
package dev.waybill.cli.status;

import org.jspecify.annotations.NullMarked;
