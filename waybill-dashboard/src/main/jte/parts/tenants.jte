@import dev.waybill.dashboard.internal.http.Link
@import dev.waybill.dashboard.internal.show.Formats
@import dev.waybill.dashboard.internal.show.TenantRow
@import java.util.List
@param List<TenantRow> tenants
<header><div><h2>Tenants</h2><p>The largest backlogs, and those that are paused. Large counts are estimates.</p></div></header>
<table>
  <thead><tr><th>Name</th><th>Paused in</th><th class="number">Backlog</th><th class="number">Failed</th></tr></thead>
  <tbody>
  @for(var each : tenants)
    !{var share = each.share();}
    <tr>
      <td class="main strong">@template.parts.tenantLink(each.name())</td>
      <td class="text" data-label="Paused in">${each.pausedIn().isEmpty() ? "–" : String.join(", ", each.pausedIn())}</td>
      <td class="number" data-label="Backlog">${share == null ? "–" : Formats.number(share.backlog())}</td>
      @if(share == null || share.failed() == 0)
        <td class="number faint" data-label="Failed">${share == null ? "–" : "0"}</td>
      @else
        <td class="number alarming" data-label="Failed"><a href="${Link.to("failed").inTenant(each.name()).href()}">${Formats.number(share.failed())}</a></td>
      @endif
    </tr>
  @endfor
  </tbody>
</table>
