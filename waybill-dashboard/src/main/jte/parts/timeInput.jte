@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@param String name
@param String label
<label class="field time"><span>${label} (UTC)</span>
  !{var time = frame.timeField(name);}
  <input name="${name}" type="${time == null ? "text" : "datetime-local"}" value="${time == null ? frame.params().textOrEmpty(name) : time}">
</label>
