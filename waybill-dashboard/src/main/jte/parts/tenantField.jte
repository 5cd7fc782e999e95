@import dev.waybill.dashboard.internal.show.Frame
@param Frame frame
<%-- A browser drops the query from the action of a form that it sends by GET. --%>
@if(!frame.tenant().isEmpty())<input type="hidden" name="tenant" value="${frame.tenant()}">@endif
