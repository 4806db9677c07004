HalfWaves:
  architectures:
    gfx90a/gfx942:
      expression: reduce(SQ_WAVES,sum)/2
  description: Half of the waves
