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
