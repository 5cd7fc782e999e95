@import dev.waybill.dashboard.internal.show.Formats
@param String error
@if(!Formats.exception(error).isEmpty())<b>${Formats.exception(error)}</b> @endif<span>${Formats.message(error)}</span>
