@param String label
@param String value
@param String note
@param boolean alarming = false
<div class="stat ${alarming ? "alarming" : ""}"><dt>${label}</dt><dd><b>${value}</b><span>${note}</span></dd></div>
