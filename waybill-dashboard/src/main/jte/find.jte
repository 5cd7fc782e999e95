@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.Frame
@import dev.waybill.dashboard.internal.show.Icon
@import dev.waybill.dashboard.internal.views.Find
@param Frame frame
@param Find find
@template.parts.layout(frame = frame, title = "Find " + find.text(), section = "events", content = @`
  <header class="heading"><div><p class="crumb">Find</p><h1>${find.text()}</h1></div></header>
  <section class="card">
    @if(find.matches().isEmpty())
      @template.parts.empty(icon = Icon.SEARCH, tone = "idle", title = "Nothing was found" + Formats.forTenant(frame.tenant()), text = find.whyNone())
      @if(find.goOn() != null)
        <nav class="pager"><a class="button small" href="${frame.href(find.goOn())}">Look for this type in older events</a></nav>
      @endif
    @else
      <table>
        <thead><tr><th>It can mean</th></tr></thead>
        <tbody>
        @for(var match : find.matches())
          <tr><td class="main"><a class="strong" href="${frame.href(match.place())}">${match.what()}</a><small>${match.note()}</small></td></tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
`)
