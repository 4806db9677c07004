jobs:
  - pmc: [SQ_WAVES, TCC_HIT_sum]
    kernel_include_regex: "copy.*"
    kernel_exclude_regex: ""
  - pmc_groups: [[GRBM_GUI_ACTIVE], [TCC_MISS_sum]]
    pmc_group_interval: 2
