-- Items that a stage failed on and went on without. `attempt` is the zero key if it is no job.
CREATE TABLE IF NOT EXISTS set_aside (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	stage   {name} NOT NULL,
	item    {name} NOT NULL,
	at      BIGINT NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt, stage, item)
) {large rows};

-- The hours from which retention has removed facts: see expired.go.
CREATE TABLE IF NOT EXISTS expired_hours (
	cluster   INTEGER NOT NULL,
	hour      BIGINT NOT NULL,
	first_end BIGINT NOT NULL,
	last_end  BIGINT NOT NULL,
	PRIMARY KEY (cluster, hour)
) {small rows};

-- Format 6 did not record them, but their hourly totals count more attempts than remain.
REPLACE INTO expired_hours (cluster, hour, first_end, last_end)
SELECT t.cluster, t.started, t.started, t.started + 3599
FROM (SELECT cluster, started, SUM(jobs) AS jobs FROM totals WHERE span = 1 GROUP BY cluster, started) t
WHERE t.jobs > (SELECT COUNT(*) FROM attempts a WHERE a.cluster = t.cluster AND a.ended BETWEEN t.started AND t.started + 3599);

UPDATE victims SET user_name = '', uid = NULL
WHERE ended > 0 AND NOT EXISTS (SELECT 1 FROM attempts a WHERE a.cluster = victims.cluster AND a.attempt = victims.attempt);
