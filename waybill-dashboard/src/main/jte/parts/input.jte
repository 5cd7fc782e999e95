@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
@param String name
@param String label
@param String example = ""
<label class="field"><span>${label}</span>
  <input name="${name}" value="${frame.params().textOrEmpty(name)}" placeholder="${example}" autocapitalize="off" spellcheck="false">
</label>
