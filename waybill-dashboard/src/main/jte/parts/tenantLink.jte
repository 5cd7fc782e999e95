@import dev.waybill.dashboard.internal.show.Links
@param String tenant
<a href="${Links.tenant(tenant).href()}">${tenant}</a>
