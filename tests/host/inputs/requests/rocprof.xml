# Filters, then counters
<metric
  range="3:9"
  gpu_index="0,1"
  kernel=""
></metric>
<metric name=SQ:4,SQ_WAVES,TCC_HIT[1] ></metric>
