/** How commands speak: tables, JSON, questions and progress. No stored text reaches a terminal unescaped. */
@NullMarked
package dev.waybill.cli.output;

import org.jspecify.annotations.NullMarked;
