rocprofiler-sdk:
  counters-schema-version: 1
  counters:
  - name: HIT
    description: |
      Hits.
    definitions:
    - architectures: &chips [gfx9, gfx900]
      block: TCC
      event: 20
  - name: Rate
    definitions:
    - architectures: *chips
      expression: reduce(HIT,sum) / CU_NUM
