@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@for(var field : frame.fields().entrySet())
  <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
@endfor
