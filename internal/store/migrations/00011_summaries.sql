-- A cache of what ended in each day: see summary_cache.go.
CREATE TABLE IF NOT EXISTS summaries (
	cluster  INTEGER NOT NULL,
	started  BIGINT NOT NULL,
	ended    BIGINT NOT NULL,
	failures {blob} NOT NULL,
	jobs     {blob} NOT NULL,
	nodes    {blob} NOT NULL,
	PRIMARY KEY (cluster, started)
) {large rows};

-- The attempts whose lost time has been refunded.
CREATE TABLE IF NOT EXISTS payments (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	paid_by {name} NOT NULL,
	paid_at BIGINT NOT NULL,
	note    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {small rows};

-- Hourly totals by partition, of the last two days.
CREATE TABLE IF NOT EXISTS recent_totals (
	cluster        INTEGER NOT NULL,
	started        BIGINT NOT NULL,
	partition_name {name} NOT NULL,
	state          {name} NOT NULL,
	cause          {name} NOT NULL,
	blame          {name} NOT NULL,
	jobs           BIGINT NOT NULL,
	node_seconds   BIGINT NOT NULL,
	gpu_seconds    BIGINT NOT NULL,
	PRIMARY KEY (cluster, started, partition_name, state, cause, blame)
) {small rows};
REPLACE INTO recent_totals
SELECT a.cluster, a.ended - a.ended % 3600, a.partition_name, a.state,
	CASE WHEN v.cause = 'cancelled' AND a.started = 0 AND a.nodes = '' THEN 'unstarted' ELSE COALESCE(v.cause, 'none') END, COALESCE(v.blame, 'none'), COUNT(*),
	SUM(CASE WHEN a.started BETWEEN 1 AND a.ended THEN ROUND((a.ended - a.started) * a.node_count * CASE WHEN a.share = 0 THEN 1 ELSE a.share END) ELSE 0 END),
	SUM(CASE WHEN a.started BETWEEN 1 AND a.ended THEN (a.ended - a.started) * a.gpus ELSE 0 END)
FROM clusters c CROSS JOIN attempts a ON a.cluster = c.cluster AND a.ended >= (SELECT MAX(ended) FROM attempts m WHERE m.cluster = c.cluster) - 172800
LEFT JOIN verdicts v ON v.cluster = a.cluster AND v.attempt = a.attempt
WHERE v.attempt IS NOT NULL OR a.series IS NOT NULL
GROUP BY 1, 2, 3, 4, 5, 6;
