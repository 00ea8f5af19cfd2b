# Slurm's own messages. Since 25.05 slurmstepd prints a time in place of its name.
# The scanner shows rules the name in either case.

- id: slurm.time-limit
  cause: time-limit
  role: ending
  explanation: Slurm ended the job at its time limit
  patterns:
    - '\*\*\* (?:JOB|STEP) (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) DUE TO TIME LIMIT'
  advice:
    - text: Ask for more time with --time, or save checkpoints and run in parts.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** JOB 4101 ON n01 CANCELLED AT 2026-03-02T10:45:42 DUE TO TIME LIMIT ***'
      - '[2026-03-02T10:45:42.050] error: *** STEP 4101.0 ON n01 CANCELLED AT 2026-03-02T10:45:42 DUE TO TIME LIMIT ***'
      - 'slurmd[n01]: *** JOB 4101 CANCELLED AT 2014-03-02T10:45:42 DUE TO TIME LIMIT ***'
    no_match:
      - 'TimeLimit=04:00:00 TimeMin=N/A'

- id: slurm.allocation-expired
  cause: time-limit
  role: ending
  explanation: the allocation reached its time limit
  patterns:
    - 'Job (?P<job>\d+) has exceeded its time limit and its allocation has been revoked'
    - 'error: Slurm job (?P<job>\d+) has expired'
  advice:
    - text: Ask for more time with --time.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/salloc/salloc.c
  examples:
    match:
      - 'salloc: Job 4101 has exceeded its time limit and its allocation has been revoked.'

- id: slurm.preempted
  cause: preempted
  role: ending
  explanation: Slurm preempted the job for one of higher priority
  patterns:
    - '\*\*\* (?:JOB|STEP) (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) DUE TO PREEMPTION'
  advice:
    - text: Resubmit as it is. To lose less work, save checkpoints and submit with --requeue, or use a partition that is not preempted.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** JOB 4102 ON n08 CANCELLED AT 2026-03-02T10:44:44 DUE TO PREEMPTION ***'

- id: slurm.requeued
  cause: cancelled
  role: ending
  confidence: medium
  explanation: Slurm stopped the job and put it back in the queue
  patterns:
    - '\*\*\* (?:JOB|STEP) (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) DUE TO JOB REQUEUE'
  advice:
    - text: It will run again by itself. Its accounting record tells whether a person requeued it, it was preempted or a node failed.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** JOB 4103 ON n02 CANCELLED AT 2026-03-02T10:44:44 DUE TO JOB REQUEUE ***'

- id: slurm.cancelled
  cause: cancelled
  role: ending
  confidence: medium
  explanation: the job was cancelled
  patterns:
    - '\*\*\* JOB (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) (?:\*\*\*|DUE to SIGNAL)'
  advice:
    - text: If you did not cancel it, the accounting record tells who did.
      command: sacct -j JOBID -o JobID,State%30
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** JOB 4104 ON n03 CANCELLED AT 2026-03-02T10:44:20 ***'
      - '[2026-03-02T10:44:20.001] error: *** JOB 4104 ON n03 CANCELLED AT 2026-03-02T10:44:20 DUE to SIGNAL Terminated ***'
    no_match:
      - 'slurmstepd: error: *** STEP 4104.0 ON n03 CANCELLED AT 2026-03-02T10:44:20 ***'

- id: slurm.step-cancelled
  role: aftermath
  explanation: a job step was ended, by a person or because one of its tasks failed
  patterns:
    - '\*\*\* STEP (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) (?:\*\*\*|DUE to SIGNAL)'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** STEP 4104.0 ON n03 CANCELLED AT 2026-03-02T10:44:20 ***'

- id: slurm.task-failure
  role: aftermath
  explanation: Slurm ended the step because one of its tasks failed
  patterns:
    - 'CANCELLED AT (?P<time>\S+) DUE TO TASK FAILURE'
    - 'FAILED \(non-zero exit code or other failure mode\)'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - '[2026-03-02T10:44:20.001] error: *** STEP 4105.0 ON n03 CANCELLED AT 2026-03-02T10:44:20 DUE TO TASK FAILURE ***'
      - 'slurmstepd: error: *** STEP 4105.0 ON n03 FAILED (non-zero exit code or other failure mode) ***'

- id: slurm.cancelled-node-failure
  cause: node-failure
  severity: fatal
  late: true
  explanation: one of the job's nodes failed
  patterns:
    - '\*\*\* (?:JOB|STEP) (?P<job>\d+)\S* (?:ON \S+ )?CANCELLED AT (?P<time>\S+) DUE TO NODE FAILURE'
  advice: &resubmit
    - text: Resubmit as it is. Slurm takes a failed node out of service, so there is no need to exclude it.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** JOB 4106 ON n03 CANCELLED AT 2026-03-02T10:45:04 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***'
    no_match:
      - 'slurmstepd: error: *** JOB 4106 ON n03 CANCELLED AT 2026-03-02T10:45:04 DUE TO TIME LIMIT ***'

- id: slurm.node-failure
  cause: node-failure
  severity: fatal
  late: true
  explanation: a node of the job failed
  patterns:
    - 'error: Node failure on (?P<peer>[\w.,\[\]-]+)'
  advice: *resubmit
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/allocate.c
  examples:
    match:
      - 'srun: error: Node failure on n04'
    no_match:
      - 'On node failure the job is requeued'

- id: slurm.memory-error
  cause: hardware
  severity: fatal
  late: true
  explanation: the node's memory had an uncorrectable error
  patterns:
    - '\*\*\* (?:JOB|STEP) (?P<job>\d+)\S* ON (?P<node>\S+) UNCORRECTABLE MEMORY ERROR'
  advice:
    - text: Resubmit, and tell the administrators which node it was.
  source: https://github.com/SchedMD/slurm/blob/slurm-22-05-8-1/src/slurmd/slurmstepd/req.c
  examples:
    match:
      - 'slurmstepd: error: *** STEP 4107.0 ON n05 UNCORRECTABLE MEMORY ERROR AT 2026-03-02T10:45:04 ***'

- id: slurm.oom-kill
  cause: memory-limit
  severity: fatal
  late: true
  explanation: a process was killed for passing the job's memory limit
  patterns:
    - 'Detected \d+ oom[-_]kill events?(?:\(s\))? in (?:StepId=|step )?(?P<job>\d+)?'
    - 'Some of (?:the step tasks have been OOM Killed|your processes may have been killed by the cgroup out-of-memory)'
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: Out Of Memory'
  advice: &more-memory
    - text: Ask for more memory with --mem or --mem-per-cpu, or run fewer tasks on each node.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/plugins/task/cgroup/task_cgroup_memory.c
  examples:
    match:
      - 'slurmstepd: error: Detected 1 oom_kill event in StepId=4108.batch. Some of the step tasks have been OOM Killed.'
      - 'slurmstepd: error: Detected 2 oom-kill event(s) in step 4108.0 cgroup.'
      - 'srun: error: n02: task 3: Out Of Memory'
    no_match:
      - 'oom_kill 0'

- id: slurm.memory-limit
  cause: memory-limit
  severity: fatal
  late: true
  explanation: Slurm killed the job for passing its memory limit
  patterns:
    - 'StepId=\S+ exceeded (?:virtual )?memory limit \((?P<bytes>\d+) > (?P<limit>\d+)\)'
    - '(?:Job|Step|StepId=) ?\S+ exceeded (?:\d+ KB )?(?:virtual )?memory limit'
    - 'Exceeded job (?:virtual )?memory limit$'
  advice: *more-memory
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/interfaces/jobacct_gather.c
  examples:
    match:
      - 'slurmstepd: error: StepId=4109.batch exceeded memory limit (108806144 > 52428800), being killed'
      - 'slurmstepd: error: Job 4109 exceeded memory limit (2100412 > 2097152), being killed'
      - 'slurmstepd: error: Exceeded job memory limit'
    no_match:
      - 'slurmstepd: error: Exceeded job memory limit at some point.'

- id: slurm.memory-limit-touched
  cause: memory-limit
  severity: warning
  confidence: low
  explanation: the job reached its memory limit at some point, perhaps only with cached files
  patterns:
    - 'Exceeded (?:job|step) memory limit at some point'
  advice: *more-memory
  source: https://github.com/SchedMD/slurm/blob/slurm-16-05-11-1/src/plugins/task/cgroup/task_cgroup_memory.c
  examples:
    match:
      - 'slurmstepd: error: Exceeded step memory limit at some point.'

- id: slurm.execve
  cause: environment
  severity: fatal
  explanation: Slurm could not run the program
  patterns:
    - 'execve\(\): (?P<detail>.+)'
  unless:
    - '/slurm_script: '
  advice:
    - text: Check the program's path, that it is executable, and that it exists on the compute nodes.
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/task.c
  examples:
    match:
      - 'slurmstepd: error: execve(): /home/ana/solver: No such file or directory'
      - 'slurmstepd: error: execve(): bad interpreter(/bin/pyton): No such file or directory'
    no_match:
      - 'slurmstepd: error: execve(): /tmp/slurmd/job04120/slurm_script: No such file or directory'

- id: slurm.chdir
  cause: environment
  severity: warning
  blame: unknown
  explanation: the working directory cannot be reached on the node
  patterns:
    - 'ouldn''t chdir to .(?P<detail>[^'']+)'': (?:No such file|Permission denied|Not a directory)'
  advice:
    - text: Submit from a directory that the compute nodes mount, or give one with --chdir.
  doubt:
    - text: 'If the path exists on the login node, the job''s node may have lacked that filesystem: tell the administrators the node and the time.'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/task.c
  examples:
    match:
      - "slurmstepd: error: couldn't chdir to `/data/run7': No such file or directory: going to /tmp instead"

- id: slurm.output-file
  cause: environment
  severity: fatal
  explanation: Slurm could not open the job's input or output file
  patterns:
    - 'Could not open (?:stdout|stderr|stdin|output|error) file.*: (?:No such file|Permission denied|Is a directory|Not a directory)'
  advice:
    - text: 'Create the directory named in --output and --error before you submit: Slurm may not.'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/task.c
  examples:
    match:
      - 'slurmstepd: error: Could not open stdout file /home/ana/logs/4110.out: No such file or directory'

- id: slurm.impossible-request
  cause: launch
  blame: user
  severity: fatal
  explanation: Slurm refused the request
  patterns:
    - '(?:Unable to (?:create (?:job )?step(?: for job \d+)?|allocate resources)|Batch job submission failed|Job submit/allocate failed): (?P<detail>.+)'
    - 'srun: (?:error|fatal): (?P<detail>(?:Only allocated \d+ nodes asked for|You asked for \d+ tasks but|Invalid (?:generic resource|numeric value|--\S+ specification|node list)).*)'
    - 'srun: fatal: (?P<detail>.*(?:are mutually exclusive|set by two different environment variables).*)'
    - 'srun: (?P<detail>(?:unrecognized|invalid) option.*)'
    - 'srun: fatal: (?P<detail>(?:No command given|Can not execute|Job steps that span|--\S+ .*(?:invalid|not supported)).*)'
    - 'srun: error: (?P<detail>(?:Invalid MPI plugin|Required node not available|Requested node configuration|Hostlist is empty|Allocation failure of|Requested node\S* .*overlaps|.*must be (?:between|greater than)|Attempt to run a job step with het).*)'
  unless:
    - 'Socket timed out|Unable to contact slurm|Zero Bytes|Communication connection|already completing|Protocol authentication|Error generating job credential|Error configuring interconnect|temporarily un|Connection (?:refused|timed out)'
  advice:
    - text: Make the request fit the partition's limits. A step can use only what its job was given.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/common/slurm_errno.c
  examples:
    match:
      - 'srun: error: Unable to create step for job 4111: More processors requested than permitted'
      - 'sbatch: error: Batch job submission failed: Invalid account or account/partition combination specified'
      - 'srun: fatal: SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.'
    no_match:
      - 'srun: error: Unable to create step for job 4111: Job/step already completing or completed'

- id: slurm.cpu-binding
  cause: launch
  blame: user
  severity: fatal
  explanation: the step's CPU binding does not fit its allocation
  patterns:
    - 'CPU binding outside of job step allocation'
    - 'Unable to satisfy cpu bind request'
    - 'Unable to layout tasks on given cpus'
  advice:
    - text: This often comes of submitting from inside another job. Clear the inherited binding.
      command: srun --cpu-bind=none
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/common/slurm_errno.c
  examples:
    match:
      - 'srun: error: CPU binding outside of job step allocation, allocated CPUs are: 0x000F.'

- id: slurm.task-launch
  cause: launch
  confidence: medium
  severity: fatal
  explanation: Slurm could not start the tasks on a node
  patterns:
    - 'Task launch for \S+ failed on node (?P<peer>[^\s:]+): (?P<detail>.+)'
  unless:
    - 'Unable to (?:satisfy cpu bind|layout tasks)|already completing|Job credential revoked'
  advice: &resubmit-or-tell
    - text: Resubmit. If it happens again, tell the administrators.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/api/step_launch.c
  examples:
    match:
      - 'srun: error: Task launch for StepId=4112.0 failed on node n07: Communication connection failure'
    no_match:
      - 'srun: error: Task launch for StepId=4112.0 failed on node n07: Unable to layout tasks on given cpus'

- id: slurm.launch-failed
  cause: launch
  confidence: medium
  severity: fatal
  explanation: Slurm could not start the step
  patterns:
    - 'Application launch failed: (?P<detail>.+)'
    - '(?:Unable to create step for job \d+|task \d+ launch failed): (?P<detail>Error (?:configuring interconnect|generating job credential)|Slurmd could not .*|Unspecified error|Plugin initialization failed)'
    - 'error: (?:Something is wrong with the boot of the nodes|Nodes \S+ are still not ready|timeout waiting for task launch|Unable to attach to interconnect)'
  unless:
    - 'Unable to (?:satisfy cpu bind|layout tasks)|already completing|Job credential revoked|could not execve'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: Application launch failed: Invalid job credential'
      - 'srun: error: timeout waiting for task launch, started 64 of 128 tasks'
    no_match:
      - 'srun: error: Application launch failed: Job/step already completing or completed'

- id: slurm.prolog
  cause: launch
  severity: fatal
  explanation: the node's prolog failed, so the job did not start
  patterns:
    - 'Error running slurm prolog'
    - '(?i)error: .*\bprolog (?:failure|hung|launch failure)'
    - '(?i)(?:could not run slurm|run_command: slurm) task_prolog|TaskProlog failed'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmd/req.c
  examples:
    match:
      - 'Error running slurm prolog: 1'
      - 'srun: error: Prolog hung on node n07'
      - 'slurmstepd: error: Could not run slurm task_prolog [/etc/slurm/task]: No such file or directory'
    no_match:
      - 'prolog: job 4112 starting on n07'

- id: slurm.plugin
  cause: launch
  confidence: medium
  blame: unknown
  explanation: a plugin or task prolog of Slurm failed while starting the step
  patterns:
    - 'spank: required plugin \S+ \S+ failed'
    - 'Failed to invoke (?:spank plugin stack|task plugins)'
    - '(?:TaskProlog|task-prolog|task_prolog) failed status='
  advice:
    - text: The lines before it tell why. If they name nothing of yours, tell the administrators.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/task.c
  examples:
    match:
      - 'slurmstepd: error: spank: required plugin spank_pyxis.so: task_init() failed with rc=-1'

- id: slurm.controller
  cause: launch
  confidence: medium
  explanation: Slurm's controller did not answer
  patterns:
    - '(?:Unable to (?:create (?:job )?step(?: for job \d+)?|allocate resources|confirm allocation for job \d+)|Batch job submission failed): (?P<detail>(?:Socket timed out|Unable to contact slurm|Zero Bytes|Communication connection|Protocol authentication|Connection (?:refused|timed out)).*)'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/common/slurm_errno.c
  examples:
    match:
      - 'srun: error: Unable to confirm allocation for job 4113: Socket timed out on send/recv operation'

- id: slurm.munge
  cause: launch
  severity: warning
  explanation: Slurm could not authenticate on the node
  patterns:
    - 'Munge (?:en|de)code failed: (?P<detail>.+)'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/plugins/auth/munge/auth_munge.c
  examples:
    match:
      - 'srun: error: Munge decode failed: Expired credential'

- id: slurm.step-waiting
  role: harmless
  explanation: the step waited for resources that other steps of the job held
  patterns:
    - 'step creation (?:temporarily|still) disabled, retrying'
    - 'srun: (?:Step created for|[Jj]ob \d+ (?:queued and waiting|has been allocated))'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: Job 4114 step creation temporarily disabled, retrying (Requested nodes are busy)'

- id: slurm.mpi-plugin
  cause: comm-setup
  severity: fatal
  explanation: Slurm does not have the MPI plugin that was asked for
  patterns:
    - '(?:Invalid|invalid) MPI type '''
    - 'Couldn''t find the specified plugin name for mpi/'
    - '(?i)mpi/pmix\S*: .*(?:can ?not load PMIx library|incorrect PMIx library version)'
    - '(?i)cannot (?:create mpi context|find mpi plugin|resolve MPI plugin)'
  advice:
    - text: Choose one of the plugins that are installed.
      command: srun --mpi=list
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/interfaces/mpi.c
  examples:
    match:
      - "srun: error: Invalid MPI type 'pmix_v4', --mpi=list for acceptable types"

- id: slurm.pmix-timeout
  cause: comm-setup
  confidence: medium
  role: witness
  explanation: the ranks did not all reach PMIx's exchange in time
  patterns:
    - 'pmixp_coll_\w+_reset_if_to.*collective timeout'
    - 'pmixp_\w+.*(?:Cannot send message to|send failed, rc=\d+, exceeded the retry limit)'
    - 'mpi/pmi2: failed to send temp kvs'
    - 'error: +mpi/pmix\w*: .*pmixp_\w+\.c:\d+: .*(?:unexpected|[Ff]ail|[Cc]annot|[Bb]ad )'
  advice:
    - text: Look for a node that was slow to start the program. For very large jobs, allow more seconds.
      command: export SLURM_PMIX_TIMEOUT=600
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/plugins/mpi/pmix/pmixp_coll_ring.c
  examples:
    match:
      - 'slurmstepd: error: n01 [0] pmixp_coll_ring.c:742 [pmixp_coll_ring_reset_if_to] mpi/pmix: ERROR: 0x14: collective timeout seq=0'
      - 'error:  mpi/pmix_v4: _process_server_request: n02 [0]: pmixp_server.c:935: 0x4003: unexpected contrib from n03:1'

- id: slurm.pmix-abort
  role: aftermath
  explanation: PMIx reported that a rank had gone
  patterns:
    - 'mpi/pmix\w*: .*Error handler invoked'
    - '_errhandler.*Error handler invoked'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/plugins/mpi/pmix/pmixp_client_v2.c
  examples:
    match:
      - 'slurmstepd: error:  mpi/pmix_v4: _errhandler: n01 [0]: pmixp_client_v2.c:211: Error handler invoked: status = -61, source = [slurm.pmix.4115.0:2]'

- id: slurm.task-crashed
  cause: app-crash
  confidence: medium
  severity: fatal
  explanation: a task crashed
  patterns:
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: (?P<detail>Segmentation fault|Floating point exception|Trace/breakpoint trap|Bad system call)'
  advice:
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: n02: tasks 4-7: Segmentation fault (core dumped)'
    no_match:
      - 'srun: error: n02: task 0: Killed'

- id: slurm.task-bus-error
  cause: app-crash
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: a task died of a bus error
  patterns:
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: Bus error'
  advice:
    - text: A mapped file or the program itself may have been replaced while it ran, /dev/shm may be full, or the job may be at its memory limit.
  doubt:
    - text: A failing filesystem or memory also causes it. If it happens once, or on one node only, tell the administrators about {node|the node}.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: n02: task 4: Bus error (core dumped)'

- id: slurm.task-aborted
  cause: app-crash
  role: aftermath
  confidence: medium
  severity: fatal
  blame: unknown
  explanation: a task aborted
  patterns:
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: Aborted'
  advice:
    - text: The reason is usually printed just before.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: n02: task 1: Aborted (core dumped)'

- id: slurm.task-exited
  role: aftermath
  severity: fatal
  explanation: a task exited with an error, and the output does not say why
  patterns:
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: Exited with exit code ?(?P<exit>\d*)'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: n02: task 0: Exited with exit code 2'

- id: slurm.task-killed
  role: aftermath
  severity: fatal
  explanation: a task was killed, and the output does not say by whom
  patterns:
    - 'error: (?P<node>[^\s:]+): tasks? (?P<rank>\d+)\S*: (?:Killed|Terminated|Interrupt|Hangup|Broken pipe|User defined signal|Alarm clock)'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: error: n04: task 0: Killed'

- id: slurm.teardown
  role: aftermath
  explanation: Slurm tore the step down
  patterns:
    - 'srun: (?:\S+ \S+ )?(?:Terminating (?:StepId|job step)|Force Terminated|forcing job termination|Job step aborted|First task exited|got SIGCONT)'
    - 'Timed out waiting for job step to complete'
    - 'aborted before step completely launched'
    - 'Job/step already completing or completed'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/launch.c
  examples:
    match:
      - 'srun: launch/slurm: _step_signal: Terminating StepId=4116.0'
      - 'srun: Job step aborted: Waiting up to 32 seconds for job step to finish.'

- id: slurm.lost-slurmd
  cause: node-failure
  role: witness
  confidence: medium
  explanation: srun lost its connection to a node
  patterns:
    - 'step_launch_notify_io_failure: aborting, io error with slurmstepd on node'
  advice:
    - text: Resubmit. If it happens again, tell the administrators.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/api/step_launch.c
  examples:
    match:
      - 'srun: error: step_launch_notify_io_failure: aborting, io error with slurmstepd on node 3'

- id: slurm.unkillable
  cause: hang
  role: aftermath
  confidence: low
  explanation: processes of the job could not be killed, which usually means that they were stuck in I/O
  patterns:
    - 'STEPD TERMINATED ON (?P<node>\S+) AT (?P<time>\S+) DUE TO JOB NOT'
  advice:
    - text: 'Tell the administrators: a filesystem or a driver on that node may have hung.'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/step_terminate_monitor.c
  examples:
    match:
      - 'slurmstepd: error: *** STEP 4117.0 STEPD TERMINATED ON n06 AT 2026-03-02T11:00:00 DUE TO JOB NOT ENDING WITH SIGNALS ***'

- id: slurm.noise
  role: harmless
  explanation: Slurm's housekeeping complained, which does not harm the job
  patterns:
    - '(?:slurmstepd\S*|srun): .*(?:_is_a_lwp|_cgroup_\w+|cgroup_(?:lock|instantiate|delete)|[Uu]nable to (?:remove|destroy|move pid|unlink|get current working directory)|problem (?:deleting|with oom_pipe)|acct_gather|gather_energy|_get_joules|eio_handle_mainloop|Can''t propagate RLIMIT|task/cgroup: unable to add task)'
    - '(?:Unable to create TMPDIR|Setting TMPDIR to /tmp|TMPDIR \[\S+\] is not writeable)'
    - '(?:srun|sbatch): [Ww][Aa][Rr][Nn][Ii][Nn][Gg]:'
    - 'spank: \S+ Plugin file not found'
    - '(?:srun|slurmstepd\S*): error: (?:ioctl\(TIOCGWINSZ\)|Not using a pseudo-terminal|Ignoring |.*(?:Cray|hwloc|numa|gres/|plugin_load_from_file|xcpuinfo|cpu_freq|get_exit_code|Failed to send MESSAGE_TASK_EXIT|Rank \d+ failed sending step completion))'
  unless:
    - 'CANCELLED AT|oom.kill'
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/task.c
  examples:
    match:
      - 'slurmstepd: error: Unable to create TMPDIR [/scratch/tmp]: Permission denied'
      - 'slurmstepd: error: _is_a_lwp: open() /proc/4410/status failed: No such file or directory'
      - "srun: Warning: can't run 1 processes on 2 nodes, setting nnodes to 1"
    no_match:
      - 'slurmstepd: error: *** JOB 4104 ON numa1 CANCELLED AT 2026-03-02T10:44:20 ***'

- id: slurm.dos-script
  cause: environment
  severity: fatal
  explanation: the job script has Windows line endings
  patterns:
    - 'Batch script contains DOS line breaks'
  advice:
    - text: Convert the script.
      command: dos2unix SCRIPT
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/sbatch/sbatch.c
  examples:
    match:
      - 'sbatch: error: Batch script contains DOS line breaks (\r\n)'

- id: slurm.state-node-fail
  cause: node-failure
  severity: fatal
  late: true
  explanation: the job's accounting record, quoted in the output, says that a node failed
  patterns:
    - '(?:^\d[\w.+]*[ |].*|(?i:state|status)\W{1,4})\bNODE_FAIL\b'
  unless:
    - '(?i)\bif\b|--state|COMPLETED'
  advice: *resubmit
  source: https://github.com/SchedMD/slurm/blob/HEAD/doc/man/man1/sacct.1
  examples:
    match:
      - '4118         solver      batch         4  NODE_FAIL      1:0'
      - 'JobState=NODE_FAIL Reason=NodeDown'
    no_match:
      - 'sacct --state=NODE_FAIL,TIMEOUT'

- id: slurm.state-out-of-memory
  cause: memory-limit
  severity: fatal
  late: true
  explanation: the job's accounting record, quoted in the output, says that it ran out of memory
  patterns:
    - '(?:^\d[\w.+]*[ |].*|(?i:state|status)\W{1,4})\bOUT_OF_ME(?:MORY|\+)'
  unless:
    - '(?i)\bif\b|--state|CUDA|ERROR_|HSA_'
  advice: *more-memory
  source: https://github.com/SchedMD/slurm/blob/HEAD/doc/man/man1/sacct.1
  examples:
    match:
      - 'State: OUT_OF_MEMORY (exit code 0)'
    no_match:
      - 'status: CUDA_ERROR_OUT_OF_MEMORY'

- id: slurm.state-timeout
  cause: time-limit
  role: ending
  late: true
  explanation: the job's accounting record, quoted in the output, says that it ran out of time
  patterns:
    - '(?:^\d[\w.+]*[ |].*|(?i:job ?state|^state|status is)\W{1,4})\bTIMEOUT(?:[ |]+\d+:\d+| \(exit code| Reason|\W*$)'
  advice:
    - text: Ask for more time with --time, or save checkpoints and run in parts.
  source: https://github.com/SchedMD/slurm/blob/HEAD/doc/man/man1/sacct.1
  examples:
    match:
      - 'State: TIMEOUT (exit code 0)'
    no_match:
      - 'NCCL_IB_TIMEOUT=22'

- id: slurm.state-preempted
  cause: preempted
  role: ending
  late: true
  explanation: the job's accounting record, quoted in the output, says that it was preempted
  patterns:
    - '(?:^\d[\w.+]*[ |].*|(?i:state|status)\W{1,4})\bPREEMPTED\b'
  unless:
    - '(?i)\bif\b|--state|COMPLETED'
  advice:
    - text: Resubmit as it is.
  source: https://github.com/SchedMD/slurm/blob/HEAD/doc/man/man1/sacct.1
  examples:
    match:
      - '4119         solver      batch         4  PREEMPTED      0:0'
    no_match:
      - 'sacct --state=PREEMPTED'

- id: slurm.step-setup
  cause: launch
  confidence: medium
  severity: fatal
  explanation: Slurm could not set up the step on the node
  patterns:
    - 'error: (?P<detail>(?:container_[gp]_(?:join|create|stepd_create)|namespace_g_\w+|job_container/\w+|switch_g_\w+|proctrack_g_\w+|batch script setup failed|batch_stepd_step_rec_create|_fork_all_tasks|Failed mpi_\w+_prefork|mpi_g_\w+|Unable to configure MPI plugin|IO setup failed|_become_user|job_manager: exiting abnormally|Couldn''t determine user account).*)'
    - 'execve\(\): \S+/job\d+/slurm_script: (?P<detail>.+)'
    - 'slurmstepd\S*: error: (?P<detail>(?:error in pam_setup|pam_(?:setcred|open_session): |[Uu]nable to (?:create|instantiate|initialize) (?:\w+ ){0,3}cgroup|.*Slurmd could not (?:connect IO|create|set UID)).*)'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/slurmd/slurmstepd/mgr.c
  examples:
    match:
      - 'slurmstepd: error: container_g_join failed: 4120'
      - 'slurmstepd: error: execve(): /tmp/slurmd/job04120/slurm_script: No such file or directory'
      - '[2026-03-02T09:40:00.123] error: error in pam_setup'

- id: slurm.unreachable-node
  cause: launch
  confidence: medium
  severity: warning
  explanation: srun could not reach or resolve a node
  patterns:
    - 'srun: error: (?:fwd_tree_thread|_fwd_tree_get_addr|slurm_receive_msgs?|slurm_set_addr|_xgetaddrinfo)\S*: (?P<detail>.+)'
    - 'srun: error: (?P<detail>(?:Unable to resolve|can''t find address for host).*)'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/common/forward.c
  examples:
    match:
      - "srun: error: fwd_tree_thread: can't find address for host n07, check slurm.conf"

- id: slurm.error
  cause: launch
  confidence: low
  severity: warning
  general: true
  blame: unknown
  explanation: Slurm reported an error
  patterns:
    - '^(?:srun|slurmstepd\S*|salloc|sbatch): (?:error|fatal): (?P<detail>.+)'
  unless:
    - 'Broken pipe|Connection reset|Zero Bytes'
  advice: *resubmit-or-tell
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/common/slurm_errno.c
  examples:
    match:
      - 'srun: fatal: Could not establish a configuration source'
      - '[2026-03-02T09:40:00.123] error: a message that no rule knows'
      - '3: [2026-03-02T09:40:00+01:00] error: a message that no rule knows'
    no_match:
      - '[2026-03-02 09:40:00] error: the mesh has no cells'

- id: slurm.interrupted
  cause: cancelled
  role: ending
  confidence: medium
  explanation: the job was interrupted from its terminal, or its allocation was revoked
  patterns:
    - 'srun: (?:sending Ctrl-C to|interrupt \(one more within)'
    - 'salloc: Job allocation (?P<job>\d+) has been revoked'
  advice:
    - text: To run without a terminal, submit it with sbatch.
  source: https://github.com/SchedMD/slurm/blob/HEAD/src/srun/srun_job.c
  examples:
    match:
      - 'srun: sending Ctrl-C to StepId=4121.0'
