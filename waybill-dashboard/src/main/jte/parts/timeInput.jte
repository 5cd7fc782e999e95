@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@param String name
@param String label
<label class="field time"><span>${label} (UTC)</span>
  <input name="${name}" type="datetime-local" value="${frame.timeField(name)}">
</label>
