@import dev.waybill.dashboard.internal.show.Icon
@param Icon icon
@param String tone
@param String title
@param String text
<div class="empty">
  <span class="disc ${tone}">@template.parts.icon(icon)</span>
  <h2>${title}</h2>
  <p>${text}</p>
</div>
