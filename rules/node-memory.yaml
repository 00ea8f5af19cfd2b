# The kernel's OOM killer and other limits. A node-log rule sees "PROGRAM: MESSAGE".

- id: node-oom-job-limit
  medium: node-log
  patterns:
    - '^kernel: oom-kill:constraint=CONSTRAINT_MEMCG.*,oom_memcg=[^,]*/job[_.](?P<job>\d+)'
    - '^kernel: oom-kill:constraint=CONSTRAINT_MEMCG.*,oom_memcg=[^,]*slurmstepd[^,/]*/(?P<job>s[0-9A-Z]{13})\b'
    - '^kernel: Task in \S+ killed as a result of limit of \S*/job[_.](?P<job>\d+)'
    - '^kernel: Tasks in \S*/job[_.](?P<job>\d+)\S* are going to be killed due to memory\.oom\.group'
  cause: memory-limit
  severity: fatal
  explanation: the kernel killed a process because the job reached its memory limit
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'kernel: oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=step_batch,mems_allowed=0,oom_memcg=/slurm/uid_500/job_81,task_memcg=/slurm/uid_500/job_81/step_batch/task_0,task=a.out,pid=77,uid=500'
      - 'kernel: oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=task_0,mems_allowed=0,oom_memcg=/system.slice/n1_slurmstepd.scope/s0A1B2C3D4E5F6/step_0,task_memcg=/system.slice/n1_slurmstepd.scope/s0A1B2C3D4E5F6/step_0/user/task_0,task=a.out,pid=77,uid=500'
      - 'kernel: Task in /lsf/alpha/job.81.2210.1773000000 killed as a result of limit of /lsf/alpha/job.81.2210.1773000000'
      - 'kernel: Tasks in /system.slice/slurmstepd.scope/job_81/step_0/user are going to be killed due to memory.oom.group set'
    no_match:
      - 'sudo: admin : COMMAND=/usr/bin/grep oom-kill:constraint=CONSTRAINT_MEMCG,x,oom_memcg=/slurm/uid_500/job_81'

- id: node-oom-node
  medium: node-log
  patterns:
    # With a limit above the job's own, all of the node's jobs together ran out.
    - '^kernel: oom-kill:constraint=.*,task_memcg=[^,]*/job[_.](?P<job>\d+)'
    - '^kernel: oom-kill:constraint=.*,task_memcg=[^,]*slurmstepd[^,/]*/(?P<job>s[0-9A-Z]{13})\b'
    - '^kernel: Task in \S*/job[_.](?P<job>\d+)\S* killed as a result of limit of '
  cause: memory-exhausted
  severity: fatal
  explanation: the node ran out of memory and the kernel killed a process of the job, which need not be the one that used it up
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'kernel: oom-kill:constraint=CONSTRAINT_NONE,nodemask=(null),cpuset=task_0,mems_allowed=0,global_oom,task_memcg=/system.slice/slurmstepd.scope/job_81/step_0/user/task_0,task=a.out,pid=77,uid=500'
      - 'kernel: oom-kill:constraint=CONSTRAINT_MEMORY_POLICY,nodemask=1,cpuset=step_0,mems_allowed=0-3,global_oom,task_memcg=/slurm/uid_500/job_81/step_0,task=a.out,pid=77,uid=500'
      - 'kernel: oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=step_0,mems_allowed=0,oom_memcg=/slurm,task_memcg=/slurm/uid_500/job_81/step_0,task=a.out,pid=77,uid=500'
      - 'kernel: Task in /slurm/uid_500/job_81/step_0 killed as a result of limit of /slurm'

- id: node-oom-node-unattributed
  medium: node-log
  patterns:
    - '^kernel: oom-kill:constraint=CONSTRAINT_(?:NONE|CPUSET|MEMORY_POLICY),'
    - '^kernel: Out of memory(?: \(oom_kill_allocating_task\))?: Kill(?:ed)? process \d+'
    - '^kernel: Out of memory and no killable processes'
    - '^kernel: Kernel panic - not syncing: (?:Out of memory|System is deadlocked on memory)'
  cause: memory-exhausted
  confidence: medium
  explanation: the node ran out of memory; the line names no job
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'kernel: oom-kill:constraint=CONSTRAINT_NONE,nodemask=(null),cpuset=/,mems_allowed=0,global_oom,task_memcg=/system.slice/sshd.service,task=sshd,pid=77,uid=0'
      - 'kernel: Out of memory: Killed process 77 (a.out) total-vm:900kB, anon-rss:800kB, file-rss:0kB, shmem-rss:0kB, UID:500 pgtables:4kB oom_score_adj:0'
      - 'kernel: Out of memory: Kill process 77 (a.out) score 912 or sacrifice child'
      - 'kernel: Kernel panic - not syncing: Out of memory: system-wide panic_on_oom is enabled'

- id: node-oom-service-limit
  medium: node-log
  patterns:
    - '^kernel: oom-kill:constraint=CONSTRAINT_MEMCG,'
    - '^kernel: Task in \S+ killed as a result of limit of '
  unless:
    - '(?:memcg=|Task in )[^, ]*(?:/job[_.]\d|slurmstepd[^,/]*/s[0-9A-Z]{13}\b)'
  role: harmless
  explanation: a service or a login session reached its own memory limit; no job was involved
  source: https://github.com/torvalds/linux/blob/v6.1/mm/memcontrol.c
  examples:
    match:
      - 'kernel: oom-kill:constraint=CONSTRAINT_MEMCG,nodemask=(null),cpuset=/,mems_allowed=0,oom_memcg=/user.slice/user-500.slice,task_memcg=/user.slice/user-500.slice/session-3.scope,task=vim,pid=77,uid=500'

- id: node-oom-some-limit
  medium: node-log
  patterns:
    - '^kernel: Memory cgroup out of memory: Kill(?:ed)? process \d+'
  cause: memory-limit
  confidence: medium
  explanation: the kernel killed a process at a memory limit; the line does not say whose
  source: https://github.com/torvalds/linux/blob/v6.1/mm/oom_kill.c
  examples:
    match:
      - 'kernel: Memory cgroup out of memory: Killed process 77 (a.out) total-vm:900kB, anon-rss:800kB, file-rss:0kB, shmem-rss:0kB'
      - 'kernel: Memory cgroup out of memory: Kill process 77 (a.out) score 1001 or sacrifice child'

- id: node-slurm-oom
  medium: node-log
  patterns:
    - '^slurm\S*: .*Detected \d+ oom[-_]kill event\S* in (?:StepId=|step |JobId=)?(?P<job>\d+|s[0-9A-Z]{13})\b'
    - '^slurm\S*: .*(?:StepId=|Step |Job )(?P<job>\d+)\S* exceeded (?:virtual )?memory limit'
  cause: memory-limit
  severity: fatal
  explanation: Slurm saw a process of the job killed at its memory limit
  source: https://github.com/SchedMD/slurm/tree/master/src/plugins/task/cgroup
  examples:
    match:
      - 'slurmstepd: [81.0] error: Detected 3 oom_kill events in StepId=81.0. Some of the step tasks have been OOM Killed.'
      - 'slurmstepd: error: Detected 1 oom-kill event(s) in step 81.batch cgroup.'
      - 'slurmstepd: error: StepId=81.0 exceeded memory limit (2200 > 2048), being killed'

- id: node-allocation-retry
  medium: node-log
  patterns:
    - '^kernel: .{1,32}: page allocation failure: order:\d+'
  role: harmless
  explanation: the kernel found no contiguous memory for itself, which it nearly always survives
  source: https://github.com/torvalds/linux/blob/v6.1/mm/page_alloc.c
  examples:
    match:
      - 'kernel: kworker/3:1: page allocation failure: order:5, mode:0x40cc0(GFP_KERNEL|__GFP_COMP), nodemask=(null)'

- id: node-process-limit
  medium: node-log
  patterns:
    - '^kernel: cgroup: fork rejected by pids controller in \S*/job[_.](?P<job>\d+)'
    - '^kernel: cgroup: fork rejected by pids controller in \S*slurmstepd[^/]*/(?P<job>s[0-9A-Z]{13})\b'
    - '^kernel: VFS: file-max limit \d+ reached'
  cause: resource-limit
  confidence: medium
  explanation: the kernel refused a new process or open file at a limit
  source: https://github.com/torvalds/linux/blob/v6.1/kernel/cgroup/pids.c
  examples:
    match:
      - 'kernel: cgroup: fork rejected by pids controller in /system.slice/slurmstepd.scope/job_81/step_0'
      - 'kernel: VFS: file-max limit 131072 reached'
