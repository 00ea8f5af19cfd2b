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
