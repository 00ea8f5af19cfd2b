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
