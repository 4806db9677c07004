<!-- SPDX-License-Identifier: GPL-2.0-only OR MIT -->
<!--
What limits a kernel, and what else is worth changing. Documentation/dev/events.rst explains
this file. Unlike the others here, it is plain XML.
-->
<rules>

<figure name="Workgroups">Grid_Size / Workgroup_Size</figure>
<figure name="Compute_Units">$cu_per_gpu</figure>
<figure name="Workgroups_Per_CU">Workgroups / Compute_Units</figure>
<figure name="Workgroup_Waves">(Workgroup_Size + MAX_WAVE_SIZE - 1) // MAX_WAVE_SIZE</figure>
<figure name="Lanes_Filled" unit="%">
	100 * Workgroup_Size / (Workgroup_Waves * MAX_WAVE_SIZE)
</figure>
<!-- Until MI200, the accumulation registers were a file of their own. -->
<figure name="VGPRs">
	Arch_VGPR + Accum_VGPR if VGPRs_Per_Lane > 256 else max(Arch_VGPR, Accum_VGPR)
</figure>
<figure name="Occupancy_By_Registers" unit="%">
	min(100, 100 * (VGPRs_Per_Lane // max(VGPRs, 1)) * SIMD_NUM / CU_NUM / Wave_Slots)
</figure>
<figure name="Occupancy_By_LDS" unit="%">
	min(100, 100 * (LDS_Per_CU // max(LDS_Per_Workgroup, 1)) * Workgroup_Waves / Wave_Slots)
</figure>
<figure name="Occupancy_By_Grid" unit="%">
	min(100, 100 * Workgroups_Per_CU * Workgroup_Waves / Wave_Slots)
</figure>
<figure name="Reached_Of_Registers" unit="%">100 * OccupancyPercent / Occupancy_By_Registers</figure>
<figure name="Reached_Of_LDS" unit="%">100 * OccupancyPercent / Occupancy_By_LDS</figure>
<figure name="Reached_Of_Grid" unit="%">100 * OccupancyPercent / Occupancy_By_Grid</figure>

<!--
A unit near its peak. Arithmetic is judged by busy time and not by FLOP, which misses integer
work and half of all packed work.
-->

<rule name="memory-bandwidth" kind="saturation" title="memory bandwidth" essential="yes">
	<if name="HBM_Pct_of_Roof" above="60"/>
	<say>Limited by memory bandwidth: it moves {HBM_Bandwidth}, {HBM_Pct_of_Roof} of the
	peak.</say>
	<try>Move fewer bytes: fuse kernels that pass over the same arrays, reuse data through LDS
	or registers, or use narrower types.</try>
</rule>

<rule name="vector" kind="saturation" title="vector compute" essential="yes">
	<if name="VALUBusy" above="60"/>
	<say>Limited by compute: the vector units are busy {VALUBusy} of the time.</say>
	<try>Run fewer vector instructions: use packed types (float2, half2) or the matrix cores,
	and take divisions and index arithmetic out of inner loops.</try>
</rule>

<rule name="matrix" kind="saturation" title="matrix compute">
	<if name="MfmaUtil" above="60"/>
	<say>Limited by compute: the matrix cores are busy {MfmaUtil} of the time.</say>
	<try>Use a narrower type if the result allows it, and tile sizes that need no
	padding.</try>
</rule>

<rule name="scalar" kind="saturation" title="scalar compute">
	<if name="SALUBusy" above="60"/>
	<say>Limited by compute: the scalar units are busy {SALUBusy} of the time.</say>
	<try>Unroll short loops, and make sizes and strides constants, so that less time goes to
	loop control and addresses.</try>
</rule>

<rule name="l2-bandwidth" kind="saturation" title="L2 bandwidth">
	<if name="L2_Pct_of_Roof" above="60"/>
	<say>Limited by L2 bandwidth: it reaches {L2_Pct_of_Roof} of the peak.</say>
	<try>Keep data that is used again in LDS or registers, for example with larger
	tiles.</try>
</rule>

<rule name="l1-bandwidth" kind="saturation" title="L1 bandwidth">
	<if name="L1_Pct_of_Roof" above="60"/>
	<say>Limited by L1 bandwidth: it reaches {L1_Pct_of_Roof} of the peak.</say>
	<try>Make fewer and wider accesses (float4), with neighbouring lanes at neighbouring
	addresses, and keep what is used again in registers.</try>
</rule>

<rule name="lds-bandwidth" kind="saturation" title="LDS bandwidth">
	<if name="LdsUtil" above="60"/>
	<say>Limited by the LDS: it is busy {LdsUtil} of the time.</say>
	<try>Remove any bank conflicts first. Then use wider LDS accesses, keep more in registers,
	or pass values between lanes with shuffles.</try>
</rule>

<!--
These need no counter. A counted dispatch keeps an MI100 or MI200 busy for about 10 us beyond
its own time, which lowers every share of a short one.
-->

<rule name="short" kind="launch" title="short launches">
	<if name="Mean_Duration" below="30"/>
	<if name="Typical_Duration" below="30"/>
	<say>Too short to judge: a call takes {Mean_Duration}, much of it to start and end.</say>
	<try>If these calls add up, give each more work, fuse them, or launch them as a HIP
	graph.</try>
</rule>

<rule name="few-workgroups" kind="launch" title="small grid">
	<if name="Workgroups_Per_CU" below="0.75"/>
	<say>Limited by its grid: it has workgroups for only {Workgroups} of {Compute_Units} compute
	units.</say>
	<try>Split the work into more workgroups, or run other kernels beside it on more
	streams.</try>
</rule>

<!-- No unit is near its peak, and something keeps half of the wave slots empty. -->

<rule name="occupancy-registers" kind="occupancy" title="occupancy (registers)">
	<if name="Occupancy_By_Registers" below="51"/>
	<if name="OccupancyPercent" below="51"/>
	<if name="Reached_Of_Registers" above="50"/>
	<say>Limited by occupancy: its {VGPRs} vector registers allow only {Occupancy_By_Registers}
	of the waves.</say>
	<try>Use fewer registers: set __launch_bounds__, unroll less, or split the kernel.</try>
</rule>

<rule name="occupancy-lds" kind="occupancy" title="occupancy (LDS)">
	<if name="Occupancy_By_LDS" below="51"/>
	<if name="OccupancyPercent" below="51"/>
	<if name="Reached_Of_LDS" above="50"/>
	<say>Limited by occupancy: {LDS_Per_Workgroup} of LDS a workgroup allow only
	{Occupancy_By_LDS} of the waves.</say>
	<try>Use less LDS in each workgroup, or share it among more work-items.</try>
</rule>

<rule name="occupancy-grid" kind="occupancy" title="occupancy (grid)">
	<if name="Occupancy_By_Grid" below="51"/>
	<if name="OccupancyPercent" below="51"/>
	<if name="Reached_Of_Grid" above="50"/>
	<say>Limited by occupancy: its grid fills only {Occupancy_By_Grid} of the wave slots.</say>
	<try>Launch more work-items, each with less to do.</try>
</rule>

<!-- No unit is near its peak, and the launch does not explain it. -->

<rule name="occupancy" kind="stall" title="occupancy">
	<if name="OccupancyPercent" below="30"/>
	<say>Limited by occupancy: only {OccupancyPercent} of the wave slots are in use.</say>
	<try>Look for a few workgroups that run long after the others, and even out their work. If
	waves are very short, give each more to do.</try>
</rule>

<rule name="latency" kind="stall" title="latency">
	<if name="WaveDepWait" above="50"/>
	<say>Limited by latency: waves wait {WaveDepWait} of their time for memory or barriers,
	while memory is at {HBM_Pct_of_Roof} of its peak.</say>
	<try>Have more loads in flight: issue them early, load several values for each work-item,
	and remove barriers and chains of dependent loads.</try>
</rule>

<rule name="mixed" kind="stall" title="no single limit">
	<if name="WaveDepWait" below="50"/>
	<say>No single limit: memory is at {HBM_Pct_of_Roof} of its peak, and the vector units at
	{VALUBusy}.</say>
	<try>Overlap its phases, for example by loading the next tile while this one is
	computed.</try>
</rule>

<!-- Findings. The later conditions keep out what is too small to matter. -->

<rule name="lds-conflicts" kind="finding" title="LDS bank conflicts">
	<if name="LdsConflictsPerAccess" above="0.5"/>
	<if name="LDSBankConflict" above="5"/>
	<say>LDS bank conflicts cost {LDSBankConflict} of the time.</say>
	<try>Pad the rows of shared arrays by one element, or reorder them, so that the lanes of a
	wave use different banks.</try>
</rule>

<rule name="uncoalesced" kind="finding" title="uncoalesced access">
	<if name="L1_Lookups_Per_Access" above="32"/>
	<if name="L1_Pct_of_Roof" above="5"/>
	<say>Uncoalesced access: {L1_Lookups_Per_Access} in L1, where 4 to 16 would do.</say>
	<try>Let neighbouring work-items use neighbouring addresses: swap the indices, use a
	structure of arrays, or transpose through LDS.</try>
</rule>

<rule name="divergence" kind="finding" title="divergence">
	<if name="VALUUtilization" below="70"/>
	<if name="VALUBusy" above="10"/>
	<say>Divergence: only {VALUUtilization} of the lanes are active in vector
	instructions.</say>
	<try>Arrange the work so that the work-items of a wave take the same branches, and loop
	equally often.</try>
</rule>

<rule name="partial-waves" kind="finding" title="partly filled waves">
	<if name="Lanes_Filled" below="80"/>
	<if name="Workgroups_Per_CU" above="1"/>
	<say>Workgroups of {Workgroup_Size} fill only {Lanes_Filled} of their waves' lanes.</say>
	<try>Make the workgroup's size a multiple of the wave's.</try>
</rule>

<rule name="spills" kind="finding" title="spills">
	<if name="Scratch_Per_Workitem" above="1"/>
	<say>Spills or a stack: each work-item has {Scratch_Per_Workitem} of scratch memory.</say>
	<try>Allow more registers with __launch_bounds__, and avoid local arrays with a variable
	index. The compiler's -Rpass-analysis=kernel-resource-usage shows spills.</try>
</rule>

<rule name="uneven-l2" kind="finding" title="uneven L2 channels">
	<if name="L2_Imbalance" above="2"/>
	<if name="L2_Pct_of_Roof" above="2"/>
	<say>Uneven L2 channels: the busiest gets {L2_Imbalance} times the average load.</say>
	<try>Avoid strides that are a large power of two, by padding rows. Spread atomics over more
	addresses.</try>
</rule>

</rules>
