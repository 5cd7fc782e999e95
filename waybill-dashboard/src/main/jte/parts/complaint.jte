@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@if(!frame.complaint().isEmpty())<p class="callout bad" role="alert">${frame.complaint()}</p>@endif
