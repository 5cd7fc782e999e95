/**
 * The public API. Start at {@link dev.waybill.Waybill}.
 *
 * <p>In every module, later releases may add methods to interfaces, constants to enums and components to records. The
 * methods will have defaults, and the records will keep their constructors. So give a {@code switch} a default, and do not
 * take these records apart with patterns.
 */
@NullMarked
package dev.waybill;

import org.jspecify.annotations.NullMarked;
