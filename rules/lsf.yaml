# LSF's job report. It may come before the output or after it, so its rules are late.

- id: lsf.memory-limit
  cause: memory-limit
  severity: fatal
  late: true
  explanation: LSF killed the job for passing its memory limit
  patterns:
    - '\bTERM_(?:MEMLIMIT|SWAP)\b'
  advice:
    - text: Raise the limit with -M, and reserve as much with -R "rusage[mem=SIZE]".
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_MEMLIMIT: job killed after reaching LSF memory usage limit.'
    no_match:
      - 'MEMLIMIT 16 G'

- id: lsf.peak-memory
  cause: memory-limit
  role: harmless
  explanation: the most memory that the job used
  patterns:
    - '^Max Memory\s*:\s+(?P<bytes>[\d.]+ [KMGT]B)'
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - '    Max Memory :                                 20103 MB'

- id: lsf.requested-memory
  cause: memory-limit
  role: harmless
  explanation: the memory that the job asked for
  patterns:
    - '^Total Requested Memory\s*:\s+(?P<limit>[\d.]+ [KMGT]B)'
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - '    Total Requested Memory :                     16384.00 MB'

- id: lsf.run-limit
  cause: time-limit
  role: ending
  late: true
  explanation: LSF ended the job at its time limit
  patterns:
    - '\bTERM_(?:RUNLIMIT|CPULIMIT|DEADLINE)\b'
  advice:
    - text: Ask for more time with -W (-c for CPU time), use a longer queue, or save checkpoints.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_RUNLIMIT: job killed after reaching LSF run time limit.'

- id: lsf.process-limit
  cause: resource-limit
  severity: fatal
  late: true
  explanation: LSF killed the job for having too many processes or threads
  patterns:
    - '\bTERM_(?:PROCESSLIMIT|THREADLIMIT)\b'
  advice:
    - text: Start fewer threads, for instance with OMP_NUM_THREADS, or raise the limit with -p or -T.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_THREADLIMIT: job killed after reaching LSF thread limit.'

- id: lsf.killed
  cause: cancelled
  role: ending
  late: true
  explanation: the job was killed by its owner or an administrator
  patterns:
    - '\bTERM_(?:(?:FORCE_|REQUEUE_)?(?:OWNER|ADMIN)|BUCKET_KILL|CHKPNT|ORPHAN_SYSTEM|MC_RECALL)\b'
  advice:
    - text: If you did not kill it, its history tells who did.
      command: bhist -l JOBID
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_OWNER: job killed by owner.'
      - 'TERM_FORCE_ADMIN: job killed by root or LSF administrator without time for cleanup.'
    no_match:
      - 'TERM=xterm OWNER=ana'

- id: lsf.preempted
  cause: preempted
  role: ending
  late: true
  explanation: LSF ended the job to free its hosts
  patterns:
    - '\bTERM_(?:PREEMPT|WINDOW|LOAD|REQUEUE_RC|RC_RECLAIM)\b'
    - '\bTERM_RC:'
  advice:
    - text: Resubmit as it is, or use a queue that is not preempted.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_PREEMPT: job killed after preemption.'

- id: lsf.host-lost
  cause: node-failure
  severity: fatal
  late: true
  explanation: LSF lost contact with the job's host
  patterns:
    - '\bTERM_(?:ZOMBIE|REMOVE_HUNG_JOB)\b'
  advice:
    - text: Resubmit as it is.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_ZOMBIE: job exited while LSF is not available.'

- id: lsf.no-directory
  cause: environment
  severity: fatal
  late: true
  explanation: the working directory does not exist on the host
  patterns:
    - '\bTERM_CWD_NOTEXIST\b'
  advice:
    - text: Submit from a directory that the hosts mount, or give one with -cwd.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_CWD_NOTEXIST: current working directory is not accessible or does not exist on the execution host.'

- id: lsf.pre-exec
  cause: launch
  severity: fatal
  late: true
  explanation: LSF could not prepare the host for the job
  patterns:
    - '\bTERM_(?:PRE_EXEC_FAIL|CSM_ALLOC|DATA)\b'
  advice:
    - text: If the job has a pre-execution command (-E), check it. Otherwise resubmit, and tell the administrators.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_PRE_EXEC_FAIL: job killed after reaching pre-execution retry limit.'

- id: lsf.external-signal
  role: aftermath
  late: true
  explanation: a signal from outside LSF ended the job
  patterns:
    - '\bTERM_(?:EXTERNAL_SIGNAL|UNKNOWN)\b'
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'TERM_EXTERNAL_SIGNAL: job killed by a signal external to LSF.'

- id: lsf.exited
  role: aftermath
  late: true
  explanation: the job exited with an error, and the output does not say why
  patterns:
    - '^Exited (?:with (?:exit code ?(?P<exit>\d*)|signal termination)|by signal \d)'
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'Exited with exit code 1.'

- id: lsf.crashed
  cause: app-crash
  role: aftermath
  confidence: medium
  late: true
  explanation: the job died of a signal that points to a bug
  patterns:
    - '^Exited with (?:exit code (?P<exit>13[4569])|signal termination: (?:[678]|11|Segmentation fault|Aborted|Bus error|Floating point exception))\b'
  advice:
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'Exited with exit code 139.'
    no_match:
      - 'Exited with exit code 137.'

- id: lsf.not-runnable
  cause: environment
  role: aftermath
  confidence: medium
  late: true
  explanation: a command of the job was not found or could not be run
  patterns:
    - '^Exited with exit code (?P<exit>12[67])\b'
  advice:
    - text: Check the commands' paths, and load the modules that provide them.
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'Exited with exit code 127.'
    no_match:
      - 'Exited with exit code 12.'

- id: lsf.done
  role: recovery
  late: true
  explanation: LSF reports that the job completed
  patterns:
    - '^Successfully completed\.$'
  source: https://www.ibm.com/docs/SSWRJV_10.1.0/lsf_admin/termination_reasons_lsf.html
  examples:
    match:
      - 'Successfully completed.'

- id: lsf.refused
  cause: launch
  blame: user
  severity: fatal
  explanation: LSF refused the request
  patterns:
    - '(?P<detail>[^.]+)\. Job not submitted\.'
  advice:
    - text: Make the request fit the queue's limits.
      command: bqueues -l
  source: https://github.com/argonne-lcf/balsam/pull/34
  examples:
    match:
      - 'Too many processors requested. Job not submitted.'

- id: lsf.blaunch
  cause: launch
  confidence: medium
  explanation: LSF could not start tasks on another host
  patterns:
    - 'lsb_launch\(\):? (?:[Ff]ailed|Bad host)'
    - 'Failed while (?:waiting for tasks to finish|executing tasks)'
    - 'The LSF process starter \(lsb_launch\) failed'
  advice:
    - text: Resubmit. If it happens again, tell the administrators.
  source: https://github.com/open-mpi/ompi/issues/8000
  examples:
    match:
      - 'Mar  2 10:00:01 2026 4410 3 10.1 lsb_launch(): Failed while executing tasks.'

- id: lsf.jsrun-request
  cause: launch
  blame: user
  severity: fatal
  explanation: jsrun was asked for more than the job has
  patterns:
    - 'Requested job constraints cannot be met'
    - 'Error: (?:Not enough resources|.*resource sets? .*(?:could not|cannot) be)'
  advice:
    - text: Make the resource sets fit the job's nodes.
  source: https://github.com/radical-cybertools/radical.pilot/issues/2673
  examples:
    match:
      - 'Error: Requested job constraints cannot be met'

- id: lsf.jsm-server
  cause: launch
  confidence: medium
  severity: fatal
  explanation: the job step manager failed on a node
  patterns:
    - 'Remote JSM server is not responding on host (?P<peer>[\w.-]+)'
    - 'Cannot open connection to JSM|Locate pipe file \S+ timed out|It is only possible to use js commands within a job allocation'
    - 'error in ptssup_\w+|Error initializing RM connection'
  advice:
    - text: Resubmit. If it happens again, tell the administrators.
  source: https://www.ibm.com/docs/en/spectrum-lsf/10.1.0?topic=SSWRJV_10.1.0/jsm/jsrun.html
  examples:
    match:
      - 'Error: Remote JSM server is not responding on host n04'
      - 'main: Error initializing RM connection. Exiting.'

- id: lsf.csm-timeout
  cause: node-failure
  confidence: medium
  blame: unknown
  explanation: a node did not answer the cluster's manager, most often because it had crashed
  patterns:
    - 'csm_\w+ returned CSMERR_TIMEOUT'
  advice:
    - text: Resubmit as it is.
  source: https://github.com/IBM/CAST/issues/748
  examples:
    match:
      - 'External Message "csm_allocation_delete returned CSMERR_TIMEOUT" was posted from "root"'
