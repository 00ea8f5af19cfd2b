-- The schema of the first release, which is format 6.
-- Words in braces are filled in for SQLite or MySQL: see dialect.go.
-- Times are Unix seconds. `attempt` is an attempt's key: see key.go.
-- A `body` is the JSON of a model type; the columns beside it are for searching.

CREATE TABLE IF NOT EXISTS clusters (
	cluster     INTEGER NOT NULL PRIMARY KEY,
	name        {name} NOT NULL,
	scheduler   {name} NOT NULL,
	last_change BIGINT NOT NULL,
	holder      {name} NOT NULL,
	lease_ms    BIGINT NOT NULL
) {small rows};

CREATE TABLE IF NOT EXISTS states (
	cluster INTEGER NOT NULL,
	name    {name} NOT NULL,
	state   {blob} NOT NULL,
	PRIMARY KEY (cluster, name)
) {large rows};

CREATE TABLE IF NOT EXISTS sources (
	cluster INTEGER NOT NULL,
	name    {name} NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, name)
) {small rows};

-- Every finished attempt. A clean one has no row anywhere else.
CREATE TABLE IF NOT EXISTS attempts (
	cluster        INTEGER NOT NULL,
	attempt        {key} NOT NULL,
	family         BIGINT, -- null if it is the raw id, which the key holds
	suffix         {name} NOT NULL, -- of the job as typed: "_4"
	series         INTEGER, -- of a clean attempt: a hash of its user and name
	name           {text} NOT NULL,
	user_name      {name} NOT NULL,
	uid            BIGINT,
	account        {name} NOT NULL,
	partition_name {name} NOT NULL,
	state          {name} NOT NULL,
	exit_code      INTEGER,
	traits         INTEGER NOT NULL,
	started        BIGINT NOT NULL,
	ended          BIGINT NOT NULL,
	limit_seconds  BIGINT NOT NULL,
	nodes          {text} NOT NULL,
	node_count     INTEGER NOT NULL,
	share          DOUBLE NOT NULL,
	cpus           INTEGER NOT NULL,
	gpus           INTEGER NOT NULL,
	memory_request BIGINT NOT NULL,
	memory_peak    BIGINT NOT NULL,
	stored_at      BIGINT NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {small rows};
CREATE INDEX attempts_by_end ON attempts (cluster, ended);
CREATE INDEX attempts_by_user ON attempts (cluster, user_name, ended);
CREATE INDEX attempts_by_family ON attempts (cluster, family, suffix) {where family};
CREATE INDEX attempts_by_series ON attempts (cluster, series, ended) {where series};

-- The whole record of an attempt that is not clean.
CREATE TABLE IF NOT EXISTS records (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};

CREATE TABLE IF NOT EXISTS outputs (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};

CREATE TABLE IF NOT EXISTS verdicts (
	cluster   INTEGER NOT NULL,
	attempt   {key} NOT NULL,
	ended     BIGINT NOT NULL,
	user_name {name} NOT NULL,
	cause     {name} NOT NULL,
	blame     {name} NOT NULL,
	incident  BIGINT,
	suspects  {text},
	symptom   {text} NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};
CREATE INDEX verdicts_by_end ON verdicts (cluster, ended, attempt);
CREATE INDEX verdicts_by_user ON verdicts (cluster, user_name, ended, attempt);
CREATE INDEX verdicts_by_cause ON verdicts (cluster, cause, ended, attempt);
CREATE INDEX verdicts_by_blame ON verdicts (cluster, blame, ended, attempt);
CREATE INDEX verdicts_with_suspects ON verdicts (cluster, ended) {where suspects};
CREATE INDEX verdicts_by_incident ON verdicts (cluster, incident, ended, attempt) {where incident};

CREATE TABLE IF NOT EXISTS overrulings (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};

-- Attempts that the controller knows, or knew and accounting does not yet.
CREATE TABLE IF NOT EXISTS live (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	family  BIGINT NOT NULL,
	running INTEGER NOT NULL,
	gone    BIGINT NOT NULL, -- when the controller forgot it, or 0
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};
CREATE INDEX live_by_family ON live (cluster, family);

CREATE TABLE IF NOT EXISTS queue (
	cluster  INTEGER NOT NULL,
	task     INTEGER NOT NULL,
	attempt  {key} NOT NULL,
	due      BIGINT NOT NULL,
	urgency  BIGINT NOT NULL, -- lowest first
	tries    INTEGER NOT NULL,
	backfill INTEGER NOT NULL,
	PRIMARY KEY (cluster, task, attempt)
) {small rows};
CREATE INDEX queue_in_order ON queue (cluster, task, urgency, due);

CREATE TABLE IF NOT EXISTS totals (
	cluster      INTEGER NOT NULL,
	span         INTEGER NOT NULL,
	started      BIGINT NOT NULL,
	account      {name} NOT NULL,
	state        {name} NOT NULL,
	cause        {name} NOT NULL,
	blame        {name} NOT NULL,
	jobs         BIGINT NOT NULL,
	node_seconds BIGINT NOT NULL,
	gpu_seconds  BIGINT NOT NULL,
	PRIMARY KEY (cluster, span, started, account, state, cause, blame)
) {small rows};

CREATE TABLE IF NOT EXISTS changes (
	cluster  INTEGER NOT NULL,
	number   BIGINT NOT NULL,
	at       BIGINT NOT NULL,
	kind     {name} NOT NULL,
	subject  {name} NOT NULL,
	revision INTEGER NOT NULL,
	backfill INTEGER NOT NULL,
	PRIMARY KEY (cluster, number)
) {small rows};

-- The hours whose facts have changed since incidents were last looked for.
CREATE TABLE IF NOT EXISTS touches (
	cluster  INTEGER NOT NULL,
	hour     BIGINT NOT NULL,
	earliest BIGINT NOT NULL,
	PRIMARY KEY (cluster, hour)
) {small rows};

CREATE TABLE IF NOT EXISTS nodes (
	cluster    INTEGER NOT NULL,
	name       {name} NOT NULL,
	in_service INTEGER NOT NULL,
	body       {text} NOT NULL,
	PRIMARY KEY (cluster, name)
) {large rows};
CREATE INDEX nodes_by_service ON nodes (cluster, in_service);

CREATE TABLE IF NOT EXISTS node_events (
	cluster   INTEGER NOT NULL,
	started   BIGINT NOT NULL,
	node      {name} NOT NULL,
	observed  INTEGER NOT NULL,
	ended     BIGINT NOT NULL, -- the far future while it lasts
	stored_at BIGINT NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, started, node, observed)
) {small rows};
CREATE INDEX node_events_by_end ON node_events (cluster, ended, started);
CREATE INDEX node_events_by_node ON node_events (cluster, node, started);

CREATE TABLE IF NOT EXISTS maintenance (
	cluster INTEGER NOT NULL,
	name    {name} NOT NULL,
	started BIGINT NOT NULL,
	ended   BIGINT NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, name, started)
) {large rows};

CREATE TABLE IF NOT EXISTS topologies (
	cluster INTEGER NOT NULL,
	source  {name} NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, source)
) {large rows};

CREATE TABLE IF NOT EXISTS node_logs (
	cluster   INTEGER NOT NULL,
	node      {name} NOT NULL,
	at        BIGINT NOT NULL,
	rule      {name} NOT NULL,
	raw_job   BIGINT NOT NULL,
	last_at   BIGINT NOT NULL,
	stored_at BIGINT NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, node, at, rule, raw_job)
) {large rows};
CREATE INDEX node_logs_by_time ON node_logs (cluster, last_at);

CREATE TABLE IF NOT EXISTS signals (
	cluster   INTEGER NOT NULL,
	at        BIGINT NOT NULL,
	kind      {name} NOT NULL,
	name      {name} NOT NULL,
	stored_at BIGINT NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, at, kind, name)
) {large rows};

CREATE TABLE IF NOT EXISTS incidents (
	cluster    INTEGER NOT NULL,
	id         BIGINT NOT NULL,
	status     {name} NOT NULL,
	first_seen BIGINT NOT NULL,
	ended      BIGINT NOT NULL, -- the far future while it lasts
	closed     BIGINT NOT NULL, -- when an admin resolved or dismissed it, or 0
	digest     BIGINT NOT NULL, -- of what the detector last said of it
	body       {text} NOT NULL, -- without its victims
	PRIMARY KEY (cluster, id)
) {large rows};
CREATE INDEX incidents_by_end ON incidents (cluster, ended);

-- Victims outlive the retention of their attempts, as incidents do.
CREATE TABLE IF NOT EXISTS victims (
	cluster    INTEGER NOT NULL,
	attempt    {key} NOT NULL,
	incident   BIGINT NOT NULL,
	job        {name} NOT NULL,
	user_name  {name} NOT NULL,
	uid        BIGINT,
	ended      BIGINT NOT NULL, -- 0 while it runs
	node_hours DOUBLE NOT NULL,
	gpu_hours  DOUBLE NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {small rows};
CREATE INDEX victims_by_incident ON victims (cluster, incident, ended);

CREATE TABLE IF NOT EXISTS alerts (
	cluster   INTEGER NOT NULL,
	alert_key {name} NOT NULL,
	incident  BIGINT,
	ended     BIGINT NOT NULL, -- when it last changed, or the far future while it fires
	notes     {text} NOT NULL,
	body      {text} NOT NULL,
	PRIMARY KEY (cluster, alert_key)
) {large rows};
CREATE INDEX alerts_by_end ON alerts (cluster, ended);
CREATE INDEX alerts_by_incident ON alerts (cluster, incident) {where incident};

-- Messages that wait for a destination. A row goes when the position passes it.
CREATE TABLE IF NOT EXISTS dispatches (
	cluster     INTEGER NOT NULL,
	destination {name} NOT NULL,
	number      BIGINT NOT NULL,
	at          BIGINT NOT NULL,
	body        {text} NOT NULL,
	PRIMARY KEY (cluster, destination, number)
) {large rows};

CREATE TABLE IF NOT EXISTS deliveries (
	cluster     INTEGER NOT NULL,
	destination {name} NOT NULL,
	feed        {name} NOT NULL,
	body        {text} NOT NULL,
	PRIMARY KEY (cluster, destination, feed)
) {small rows};

CREATE TABLE IF NOT EXISTS refusals (
	cluster     INTEGER NOT NULL,
	destination {name} NOT NULL,
	feed        {name} NOT NULL,
	number      BIGINT NOT NULL,
	at          BIGINT NOT NULL,
	body        {text} NOT NULL,
	PRIMARY KEY (cluster, destination, feed, number)
) {large rows};

CREATE TABLE IF NOT EXISTS silences (
	cluster INTEGER NOT NULL,
	id      BIGINT NOT NULL,
	ended   BIGINT NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, id)
) {large rows};

-- The first error in the output of each job that was still running.
CREATE TABLE IF NOT EXISTS sightings (
	cluster INTEGER NOT NULL,
	attempt {key} NOT NULL,
	at      BIGINT NOT NULL,
	body    {text} NOT NULL,
	PRIMARY KEY (cluster, attempt)
) {large rows};
CREATE INDEX sightings_by_time ON sightings (cluster, at);

-- Tokens hold for every cluster of the store.
CREATE TABLE IF NOT EXISTS tokens (
	hash    {key} NOT NULL PRIMARY KEY, -- SHA-256 of the secret
	id      {name} NOT NULL,
	created BIGINT NOT NULL,
	body    {text} NOT NULL
) {large rows};
CREATE INDEX tokens_by_id ON tokens (id);
