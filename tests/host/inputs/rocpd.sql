-- SPDX-License-Identifier: GPL-2.0-only OR MIT
-- A small database with the views that rocprofv3's has: one process, three dispatches on GPU 2.
-- As there, a counter has a row for each instance, and the view adds them up.
PRAGMA page_size = 512;

CREATE TABLE rocpd_info_agent(absolute_index, type, name, product_name, extdata);
INSERT INTO rocpd_info_agent VALUES
	(0, 'CPU', 'Some CPU', 'Some CPU', '{"cu_count": 64}'),
	(2, 'GPU', 'gfx942', 'Some GPU', '{"cu_count": 304, "num_shader_banks": 32, "num_xcc": 8}');

CREATE TABLE launch(id INTEGER PRIMARY KEY, pid, dispatch_id, name, start, "end");
INSERT INTO launch VALUES
	(1, 7, 1, 'copy<a, b>', 18014398509481001, 18014398509482002),
	(2, 7, 2, 'fill', 18014398509483001, 18014398509483501),
	(3, 7, 3, 'copy<a, b>', 18014398509484001, 18014398509487000);

CREATE TABLE reading(launch_id, counter, value REAL);
INSERT INTO reading VALUES
	(1, 'TCC_HIT', 100), (1, 'TCC_HIT', 200), (1, 'TCC_MISS', 100),
	(2, 'TCC_HIT', 10), (2, 'TCC_MISS', 30),
	(3, 'TCC_HIT', 50), (3, 'TCC_MISS', 50);

CREATE VIEW kernels AS
SELECT dispatch_id, 2 AS agent_abs_index, pid, name, start, "end",
	64 AS grid_x, 2 AS grid_y, 1 AS grid_z
FROM launch;

CREATE VIEW counters_collection AS
SELECT dispatch_id, 2 AS agent_abs_index, pid, name AS kernel_name, start, "end",
	CASE name WHEN 'fill' THEN '' ELSE 'step' END AS kernel_region,
	128 AS grid_size, counter AS counter_name, sum(value) AS value
FROM reading JOIN launch ON id = launch_id GROUP BY id, counter;
