rocprofiler-sdk:
  counters-schema-version: 1
  counters:
  - name: TCC_MISS[35]
    description: A channel of the third XCC
    definitions:
    - architectures: [gfx942]
      expression: select(TCC_MISS,[DIMENSION_XCC=[2], DIMENSION_INSTANCE=[3]])
  - name: HalfWaves
    description: Half of the waves
    definitions:
    - architectures: [gfx942]
      expression: reduce(SQ_WAVES,sum)/2
