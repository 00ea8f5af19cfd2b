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
