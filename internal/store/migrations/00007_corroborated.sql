-- Verdicts of format 6 do not say whether they are corroborated. Those that blame the
-- system are, unless a line of output decided and no incident, node log or admin agrees.
UPDATE verdicts SET body = REPLACE(body, ',"incident":', ',"corroborated":true,"incident":')
WHERE blame = 'system' AND body NOT LIKE '%"corroborated":%' AND (
	incident IS NOT NULL OR symptom NOT LIKE '%"rule":%' OR body LIKE '%"state":"NODE_FAIL"%'
	OR body LIKE '%"source":"node-logs","node"%' OR body LIKE '%"source":"admin"%'
	OR (body LIKE '%"source":"node-events","node"%' AND body NOT LIKE '%(a drain lets running jobs finish)%'
		AND body NOT LIKE '%(nothing ties this to the job)%' AND body NOT LIKE '%not its cause)%')
);
