-- Gives a row for the first thing that no ikbench can have written. Comparisons with text or blobs
-- are false at the upper end, so BETWEEN refuses those too.
SELECT 'a scenario has impossible sizes' FROM scenarios
WHERE NOT (problems BETWEEN 1 AND 1e12 AND frames BETWEEN 1 AND MIN(problems, 1e9)
    AND TYPEOF(frames) = 'integer' AND TYPEOF(problems) = 'integer' AND problems % frames = 0
    AND goals BETWEEN 1 AND 1e9 AND freedoms BETWEEN 0 AND 1e9 AND reach BETWEEN 1e-300 AND 1e300
    AND tol_pos BETWEEN 0 AND 1e308 AND tol_rot BETWEEN 0 AND 1e308
    AND tol_energy BETWEEN 0 AND 1e308)
UNION ALL
SELECT 'the scenarios are not numbered from 1' FROM scenarios
WHERE id NOT BETWEEN 1 AND (SELECT COUNT(*) FROM scenarios)
UNION ALL
SELECT 'a variant has no scenario, or impossible settings' FROM variants AS one
WHERE NOT (scenario IN (SELECT id FROM scenarios) AND threads BETWEEN 1 AND 1024
    AND batch BETWEEN 0 AND 2147483647 AND precision IN ('f32', 'f64')
    AND (quality_from IS NULL OR EXISTS (SELECT 1 FROM variants
        WHERE id = one.quality_from AND scenario = one.scenario)))
UNION ALL
SELECT 'a unit lies outside its scenario, or cuts a clip' FROM units
LEFT JOIN variants ON variants.id = variant LEFT JOIN scenarios ON scenarios.id = scenario
WHERE NOT IFNULL(first BETWEEN 0 AND problems AND count BETWEEN 1 AND problems - first
    AND first % frames = 0 AND count % frames = 0, 0)
UNION ALL
SELECT 'a unit lacks the scores of its lists' FROM units
WHERE variant IN (SELECT variant FROM lists)
    AND NOT EXISTS (SELECT 1 FROM lists WHERE (variant, first) = (units.variant, units.first))
UNION ALL
SELECT 'a target belongs to no problem' FROM targets
WHERE problem NOT BETWEEN 0 AND IFNULL((SELECT problems - 1 FROM scenarios WHERE id = scenario), -1)
UNION ALL
SELECT 'the scenes of a scenario are not numbered from 0' FROM scene_groups GROUP BY scenario
HAVING NOT (MIN(scene) = 0 AND MAX(scene) = COUNT(*) - 1)
UNION ALL
SELECT 'a grid has impossible sizes' FROM grids
WHERE NOT (MIN(x_cells, y_cells, z_cells, orientations, stride) >= 1
    AND MAX(x_cells, y_cells, z_cells, orientations, stride) BETWEEN 1 AND 2e7
    AND x_cells * y_cells * z_cells <= 1e7 AND MIN(x_step, y_step, z_step) >= 0
    AND MAX(x_step, y_step, z_step, ABS(x_first), ABS(y_first), ABS(z_first)) BETWEEN 0 AND 1e308)
UNION ALL
SELECT 'a trace has an impossible budget or time' FROM traces
WHERE NOT (budget BETWEEN 0 AND 2147483647 AND ns_per_solve BETWEEN 0 AND 1e18)
UNION ALL
SELECT 'a timing is impossible' FROM timings
WHERE NOT (round BETWEEN 0 AND 2147483647 AND ns_per_solve BETWEEN 1e-9 AND 1e18
    AND IFNULL(fastest_ns_per_solve, 1) BETWEEN 0 AND 1e18)
LIMIT 1
