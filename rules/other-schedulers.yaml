# PBS, Grid Engine and Flux, whose output `inquest scan` may be given.

- id: pbs.time-limit
  cause: time-limit
  role: ending
  explanation: the scheduler ended the job at its time limit
  patterns:
    - 'PBS: job killed: (?:walltime|cput) '
    - 'job\.exception (?:\S+ )?type=timeout'
  advice:
    - text: Ask for more time, or save checkpoints and run in parts.
  source: https://github.com/openpbs/openpbs/blob/HEAD/src/resmom/mom_main.c
  examples:
    match:
      - '=>> PBS: job killed: walltime 3621 exceeded limit 3600'

- id: pbs.memory-limit
  cause: memory-limit
  severity: fatal
  late: true
  explanation: the scheduler killed the job for passing its memory limit
  patterns:
    - 'PBS: job killed: [pv]*mem (?:job total )?(?:(?P<bytes>\d+ ?[kmg]?b)|\d+)? ?exceeded limit ?(?P<limit>\d+ ?[kmg]b)?'
    - 'Cgroup (?:mem|memsw) limit exceeded'
    - 'has exceeded memory allocation on node'
  advice:
    - text: Ask for more memory.
  source: https://github.com/openpbs/openpbs/blob/HEAD/src/resmom/mom_main.c
  examples:
    match:
      - '=>> PBS: job killed: mem 8400112kb exceeded limit 8388608kb'

- id: pbs.cpu-limit
  cause: resource-limit
  severity: fatal
  late: true
  explanation: the scheduler killed the job for using more cores than it asked for
  patterns:
    - 'PBS: job killed: ncpus '
  advice:
    - text: Ask for more cores, or start fewer threads.
  source: https://github.com/openpbs/openpbs/blob/HEAD/src/resmom/mom_main.c
  examples:
    match:
      - '=>> PBS: job killed: ncpus 15.8 exceeded limit 4 (sum)'

- id: pbs.node-failure
  cause: node-failure
  severity: fatal
  late: true
  explanation: one of the job's nodes failed
  patterns:
    - 'PBS: job killed: node \d+ \((?P<peer>[^)]+)\) requested job (?:terminate|die)'
    - 'job\.exception (?:\S+ )?type=node-failure'
    - '(?:node failure on|lost contact with job shell on broker) (?P<peer>[\w.-]+)(?: \(| rank)'
  advice:
    - text: Resubmit as it is.
  source: https://github.com/openpbs/openpbs/blob/HEAD/src/resmom/mom_main.c
  examples:
    match:
      - "=>> PBS: job killed: node 3 (n04) requested job terminate, 'EOF' (code 1099)"

- id: pbs.launch
  cause: launch
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: the scheduler could not submit or start the job
  patterns:
    - 'mom_priv/jobs/\S+\.SC: (?:No such file|Permission denied)'
    - '^qsub: (?P<detail>.*(?:[Ee]rror|[Cc]annot|exceed|[Uu]nknown|[Ii]llegal|violates|would).*)|Unable to run job: (?P<detail>.+)'
  advice:
    - text: Check the request against the queue's limits. If it fits, resubmit, and tell the administrators if it happens again.
  examples:
    match:
      - '-bash: line 1: /var/spool/pbs/mom_priv/jobs/41.head.SC: No such file or directory'
      - 'qsub: Job exceeds queue resource limits'

- id: scheduler.unreachable
  cause: launch
  confidence: medium
  severity: warning
  explanation: a command of the scheduler could not reach its daemon
  patterns:
    - 'LIM is down|batch system daemon not responding|LSF is down|(?:slurm_load_\w+ error|sbatch: error|squeue: error|sacct: error): .*(?:Unable to contact slurm|Socket timed out)|cannot connect to server \S+ \(errno'
  unless:
    - 'submission failed'
  advice:
    - text: Resubmit. If it happens again, tell the administrators.
  examples:
    match:
      - 'lsid: ls_getentitlementinfo() failed: LIM is down; try later'
