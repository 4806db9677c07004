Panel Config:
  id: 200
  title: Later dialect
  metrics_description:
    Waves: How many began.
  data source:
  - metric_table:
      id: 201
      title: Hits (per normUnit)
      header: {metric: Channel, expr: Expression}
      metric:
        ::_1:
          expr: TCC_HIT[::_1] / $denom
        placeholder_range:
          ::_1: 2
      cli_style: simple_box
  - metric_table:
      id: 202
      header: {metric: Metric, value: Avg, peak: Peak, pct_of_peak: Percent of Peak}
      metric:
        Waves:
          value: SUM(SQ_WAVES) / SUM($GRBM_GUI_ACTIVE_PER_XCD)
          peak: $cu_per_gpu / 52
          pct_of_peak: true
        Bandwidth:
          peak: $hbmBandwidth
