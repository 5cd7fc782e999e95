@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.show.Payload
@param Frame frame
@param String title
@param Payload payload
@param Link download
<section class="card">
  <header>
    <div><h2>${title}</h2><p>${Formats.bytes(payload.bytes())} of ${payload.format()}${payload.cut() ? ". Only the beginning is shown." : ""}</p></div>
    <a class="button small" href="${frame.href(download)}">@template.parts.icon(Icon.DOWNLOAD)Download</a>
  </header>
  <pre class="payload ${payload.format()}" tabindex="0"><span>@for(var piece : payload.pieces())@if(piece.kind().isEmpty())${piece.text()}@else<span class="${piece.kind()}">${piece.text()}</span>@endif@endfor</span></pre>
</section>
