@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import java.time.Instant
@param Frame frame
@param Instant time
<time datetime="${time.toString()}" title="${Formats.exact(time)}">${Formats.relative(time, frame.now())}</time>