@import dev.waybill.SetAside
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Links
@param Frame frame
@param SetAside message
@if(message.key() != null)<a class="code" href="${frame.href(Links.key(message.key()).inTenant(message.tenant()))}">${message.key()}</a>@endif
@if(message.behind() != 0)
  <span class="faint">behind <a href="${frame.href(Links.message(message.behind()))}">message ${message.behind()}</a></span>
@elseif(message.waitingBehind() > 0)
  <span class="faint">holds back ${Formats.count(message.waitingBehind(), "message")}</span>
@endif
