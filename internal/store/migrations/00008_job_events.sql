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
