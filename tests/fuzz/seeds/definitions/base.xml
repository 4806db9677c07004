<gfx9>
<metric name=HIT block=TCC event=20 descr="Hits, \"all\" of them"></metric>
<metric name=TCC_MISS block=TCC event=3/>
</gfx9>
