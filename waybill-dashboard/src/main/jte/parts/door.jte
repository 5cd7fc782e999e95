@import dev.waybill.dashboard.internal.show.Frame
@import gg.jte.Content
@param Frame frame
@param String title
@param Content content
@template.parts.document(frame = frame, title = title, body = @`
  <main class="door">
    <p class="brand"><img src="${frame.asset("waybill.svg")}" alt="">Waybill</p>
    ${content}
  </main>
`)
