Metric Description:
Panel Config:
  id: 100
  title: Early dialect
  data source:
    - metric_table:
        id: 101
        title: Waves
        header:
          metric: Metric
          mean: Mean
          unit: Unit
          alias: Alias
          tips: Tips
        metric:
          Hits (L2):
            avg: AVG((TCC_HIT_sum / $denom))
            unit: (Req + $normUnit)
            alias: hits_
            tips: What <b>hit</b>
          Hit Rate:
            mean: AVG(((100 * TCC_HIT_sum) / (TCC_HIT_sum + TCC_MISS_sum))
              if ((TCC_HIT_sum + TCC_MISS_sum) != 0) else None)
          Occupancy:
            mean: AVG(SQ_ACCUM_PREV_HIRES / GRBM_GUI_ACTIVE)
            coll_level: SQ_LEVEL_WAVES
          Time:
            mean: SUM(EndNs - BeginNs)
          Size:
            mean: CONCAT(CONCAT($numSE, "/"), $numCU)
          Absent:
            mean: AVG(SQ_NO_SUCH_EVENT)
          Blank:
            mean: None
    - raw_csv_table:
        id: 102
        source: pmc_kernel_top.csv
    - raw_csv_table:
        id: 103
        source: sysinfo.csv
    - raw_csv_table:
        id: 104
        source: pmc_dispatch_info.csv
