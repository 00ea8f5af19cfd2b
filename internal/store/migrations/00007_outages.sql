-- Verdicts of format 6 do not say whether they are corroborated. Those that blame the
-- system are, unless a line of output decided and no incident, node log or admin agrees.
UPDATE verdicts SET body = REPLACE(body, ',"incident":', ',"corroborated":true,"incident":')
WHERE blame = 'system' AND body NOT LIKE '%"corroborated":%' AND (
	incident IS NOT NULL OR symptom NOT LIKE '%"rule":%' OR body LIKE '%"state":"NODE_FAIL"%'
	OR body LIKE '%"source":"node-logs","node"%' OR body LIKE '%"source":"admin"%'
	OR (body LIKE '%"source":"node-events","node"%' AND body NOT LIKE '%(a drain lets running jobs finish)%'
		AND body NOT LIKE '%(nothing ties this to the job)%' AND body NOT LIKE '%not its cause)%')
);

-- What a scheduler's log says of jobs. It is joined to attempts when they are judged.
CREATE TABLE IF NOT EXISTS job_events (
	cluster   INTEGER NOT NULL,
	family    BIGINT NOT NULL,
	job       {name} NOT NULL,
	at        BIGINT NOT NULL,
	kind      {name} NOT NULL,
	node      {name} NOT NULL,
	stored_at BIGINT NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, family, job, at, kind, node)
) {large rows};
CREATE INDEX job_events_by_time ON job_events (cluster, at);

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

-- The minutes in which attempts with some account, partition, name or state ended: see search_index.go.
CREATE TABLE IF NOT EXISTS search_values (
	cluster INTEGER NOT NULL,
	hour    BIGINT NOT NULL,
	value   BIGINT NOT NULL,
	minutes BIGINT NOT NULL, -- a bit for each
	PRIMARY KEY (cluster, hour, value)
) {small rows};

CREATE TABLE IF NOT EXISTS search_hours (
	cluster INTEGER NOT NULL,
	hour    BIGINT NOT NULL,
	PRIMARY KEY (cluster, hour)
) {small rows};

REPLACE INTO search_hours (cluster, hour) SELECT DISTINCT cluster, ended - ended % 3600 FROM attempts;
REPLACE INTO search_values (cluster, hour, value, minutes)
SELECT cluster, (minute - minute % 3600) AS hour, value, SUM(1 << (minute % 3600 / 60)) FROM (
	SELECT cluster, ended - ended % 60 AS minute, CRC32(account) AS value FROM attempts
	UNION SELECT cluster, ended - ended % 60, CRC32(partition_name) + 1 FROM attempts
	UNION SELECT cluster, ended - ended % 60, CRC32(name) + 2 FROM attempts
	UNION SELECT cluster, ended - ended % 60, CRC32(state) + 3 FROM attempts
) seen GROUP BY cluster, hour, value;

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

-- The jobs that are blocked or have stopped now. A job that merely waits has no row.
CREATE TABLE IF NOT EXISTS stuck_jobs (
	cluster   INTEGER NOT NULL,
	attempt   {key} NOT NULL,
	family    BIGINT NOT NULL,
	reason    {name} NOT NULL,
	user_name {name} NOT NULL,
	since     BIGINT NOT NULL,
	tasks     BIGINT NOT NULL,
	nodes     BIGINT NOT NULL,
	gpus      BIGINT NOT NULL,
	permille  INTEGER NOT NULL, -- of its nodes' CPUs; 0 is all
	digest    BIGINT NOT NULL,  -- of the body
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};
CREATE INDEX stuck_jobs_by_family ON stuck_jobs (cluster, family);

-- Where clean attempts wrote, for the few hours in which their output may yet be wanted.
CREATE TABLE IF NOT EXISTS clean_paths (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	ended   BIGINT NOT NULL,
	queued  INTEGER NOT NULL, -- whether its output has been asked for
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};
CREATE INDEX clean_paths_by_end ON clean_paths (cluster, ended);

CREATE TABLE IF NOT EXISTS drains (
	cluster  INTEGER NOT NULL,
	id       BIGINT NOT NULL,
	incident BIGINT NOT NULL,
	ended    BIGINT NOT NULL, -- when it last changed, or the far future while it is active
	body     {text} NOT NULL,
	PRIMARY KEY (cluster, id)
) {large rows};
CREATE INDEX drains_by_end ON drains (cluster, ended);
CREATE INDEX drains_by_incident ON drains (cluster, incident);

-- Mail to users, queued or done with.
CREATE TABLE IF NOT EXISTS mails (
	cluster  INTEGER NOT NULL,
	mail_key {name} NOT NULL,
	incident BIGINT NOT NULL, -- of a notice, or 0
	at       BIGINT NOT NULL, -- when it was queued
	due      BIGINT NOT NULL, -- the far future unless it is queued
	body     {text} NOT NULL,
	PRIMARY KEY (cluster, mail_key)
) {large rows};
CREATE INDEX mails_by_due ON mails (cluster, due);
CREATE INDEX mails_by_time ON mails (cluster, at);
CREATE INDEX mails_by_incident ON mails (cluster, incident);
