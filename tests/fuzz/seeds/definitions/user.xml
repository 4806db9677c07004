#include "base.xml"
#include "metrics.xml"
<gfx900 base="gfx9"> # a comment
  <metric name="Rate" expr=100*sum(HIT,16)/(HIT_sum+Other) unit='%' group="L2, Mine"></metric>
</gfx900>
<!-- another -->
<global><metric name=Other expr="TCC_MISS[3] * SE_NUM"/></global>
