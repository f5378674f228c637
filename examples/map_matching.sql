-- Matching a simulated GPS track to a grid of roads. Each fix has other roads near it, so there is no fixed set of
-- states: the query lists the possible moves, and hmm_best_path picks the best chain of them.
CREATE TABLE n AS WITH RECURSIVE up(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 99) SELECT i FROM up;

-- Junctions lie 100 m apart. A road leads from each to the east and to the north, so its box is the road itself.
CREATE VIRTUAL TABLE roads USING rtree(id, x0, x1, y0, y1);
INSERT INTO roads SELECT 100 * x.i + 10 * y.i + north.i, 100 * x.i, 100 * (x.i + 1 - north.i), 100 * y.i, 100 * (y.i + north.i)
FROM n x, n y, n north WHERE x.i < 8 AND y.i < 8 AND north.i < 2;

-- A car drives 400 m east, 400 m north and 200 m east, with a fix every 10 m. A fix is off by up to 40 m each way.
CREATE TABLE fixes AS
WITH drive AS (SELECT i AS t, 100 + min(10 * i + 5, 400) + max(10 * i - 795, 0) AS x,
                              100 + min(max(10 * i - 395, 0), 400) AS y FROM n)
SELECT t, x + (t * t * 7919 + t * 31) % 81 - 40 AS x, y + (t * t * 104729 + t * 57) % 83 - 41 AS y,
       (SELECT id FROM roads WHERE x BETWEEN x0 AND x1 AND y BETWEEN y0 AND y1) AS true_road
FROM drive;

-- The R*Tree finds the roads within 60 m of a fix. A road scores the log of a normal density of its distance.
CREATE TABLE candidates AS
SELECT t, id AS road, x0, x1, y0, y1, -(dx * dx + dy * dy) / (2 * 25.0 * 25.0) AS score
FROM (SELECT t, r.*, max(x0 - x, x - x1, 0) AS dx, max(y0 - y, y - y1, 0) AS dy
      FROM fixes CROSS JOIN roads r WHERE x0 <= x + 60 AND x1 >= x - 60 AND y0 <= y + 60 AND y1 >= y - 60);
CREATE INDEX candidates_by_time ON candidates (t);

-- The car stays on its road for free, and pays to turn into one that touches it. At the first fix the join finds no
-- earlier road, so previous is NULL.
CREATE TABLE matched AS
SELECT hmm_best_path(c.t, p.road, c.road, c.score - iif(p.road <> c.road, 2.5, 0)) AS result
FROM candidates c LEFT JOIN candidates p
  ON p.t = c.t - 1 AND p.x0 <= c.x1 AND p.x1 >= c.x0 AND p.y0 <= c.y1 AND p.y1 >= c.y0;

CREATE TABLE route AS
SELECT times.value AS t, path.value AS road
FROM (SELECT key, value FROM matched, json_each(result, '$.t')) times
JOIN (SELECT key, value FROM matched, json_each(result, '$.path')) path USING (key);

-- The roads that were driven, and those that were matched.
SELECT group_concat(road, ' ') FROM (SELECT true_road AS road FROM fixes GROUP BY 1 ORDER BY min(t));
--> 110 210 310 410 511 521 531 541 550 650
SELECT group_concat(road, ' ') FROM (SELECT road FROM route GROUP BY 1 ORDER BY min(t));
--> 110 210 310 410 511 521 531 541 550 650

-- Of the 100 fixes, how many the nearest road gets right, and how many the best path does.
SELECT sum(nearest.road = true_road), sum(route.road = true_road)
FROM fixes JOIN route USING (t)
JOIN (SELECT t, road, row_number() OVER (PARTITION BY t ORDER BY score DESC, road) AS rank FROM candidates) nearest USING (t)
WHERE rank = 1;
--> 54|86
