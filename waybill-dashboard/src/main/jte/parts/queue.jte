@import dev.waybill.SetAside
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Links
@param SetAside message
@if(message.key() != null)<a class="code" href="${Links.key(message.key()).href()}">${message.key()}</a>@endif
@if(message.behind() != 0)
  <span class="faint">behind <a href="${Links.message(message.behind()).href()}">message ${message.behind()}</a></span>
@elseif(message.waitingBehind() > 0)
  <span class="faint">holds back ${Formats.count(message.waitingBehind(), "message")}</span>
@endif
