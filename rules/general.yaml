# What any program may print. These rules yield a line to any specific rule.

- id: general.error
  cause: app-error
  confidence: low
  general: true
  explanation: the program reported an error
  patterns:
    - '^(?:\*+ ?|\[|#+ ?|!+ ?)?(?:(?:FATAL|Fatal|CRITICAL) )?(?:ERROR|Error|error|FATAL|Fatal|fatal|CRITICAL)(?: ?\*+|\])? ?[:!] *(?P<detail>[^\d\s.+-].*)'
    - '^(?:- |\| )?\[?(?:ERROR|FATAL|CRITICAL)\]? +(?:[-|] )?(?P<detail>[A-Za-z\[].*)'
    - '^[\w./-]+: (?:fatal error|ERROR|error|Error|FATAL): (?P<detail>[A-Za-z].*)'
    - '(?:FATAL ERROR|Fatal [Ee]rror)\b'
    - '^(?:ERROR|Error) (?:in|while|during|reading|opening|writing|loading|parsing) \D'
    - '(?:UNRECOVERABLE|[Uu]nrecoverable) (?:ERROR|[Ee]rror)'
  unless:
    - '(?i)^(?:srun|slurmstepd\S*): |: (?:none|nan|inf|false|no|n/a)\b\.?$|[:=] *[-+]?\d[\d.]*(?:e[-+]?\d+)?\s*%?$'
    - 'One or more process \(first noticed|(?i:(?:return|exit|err(?:or)?) ?(?:code|value|status))\W{1,4}-(?:9|11)\b'
  advice:
    - text: 'That line, and those around it, come from the program itself: see its manual.'
  examples:
    match:
      - 'error: bad input'
      - '2026-03-02 10:00:01,120 - ERROR - mesh has no cells'
      - '*** FATAL ERROR: time step too small'
    no_match:
      - 'Error: 1.2e-07'
      - 'Error in energy = 0.0003'

- id: general.cannot-open
  cause: environment
  confidence: medium
  severity: warning
  general: true
  blame: unknown
  explanation: a file could not be opened
  patterns:
    - '(?i)(?:cannot|can''t|could not|couldn''t|unable to|failed to) (?:open|find|locate|access) (?:the )?(?:\w+ )?(?:file|directory)'
    - '(?i)\b(?:file|directory|path)\b.{0,120} (?:does not exist|doesn''t exist|not found|could not be found)'
  unless:
    - '(?i)creat|skip|default|will be|instead|\bif\b'
  advice:
    - text: Check the path, which is relative to the job's working directory, and its permissions.
  examples:
    match:
      - 'ERROR: cannot open input file water.in'
    no_match:
      - 'Directory out does not exist, creating it'

- id: general.exit-status
  role: aftermath
  general: true
  explanation: a command failed, and the output does not say why
  patterns:
    - '(?i)(?:exited|failed|terminated|ended) with (?:a )?(?:non-?zero )?(?:exit|return|error) (?:code|status):? ?-?[1-9]'
    - '(?i)\bexited with (?:code|status) -?[1-9]'
    - 'Command exited with non-zero status'
    - '^FAILED\b'
    - 'finished abnormally'
  examples:
    match:
      - 'step 3 failed with exit code 2'
      - 'system call finished abnormally'
    no_match:
      - 'finished with exit code 0'

- id: general.warning
  role: harmless
  general: true
  explanation: the program printed a warning or a note, and not an error
  patterns:
    - '^(?:\*+ ?|\[|- |\| )?(?:WARN(?:ING)?|Warning|warning|INFO|DEBUG|NOTE|Note)\b'
    - '(?: - |\[|\| )(?:WARNING|INFO|DEBUG)(?: - |\]| +\|)'
    - '^\S+ [Ww]arning: '
    - ':\d+:(?:\d+:)? (?:warning|note): '
  examples:
    match:
      - 'WARNING: cannot open file cache.db: No such file or directory'

- id: general.retrying
  role: recovery
  explanation: the program tried again after an error
  patterns:
    - '(?i)\b(?:retrying|will retry|trying again|falling back to)\b'
    - '(?i)(?:reducing|halving|decreasing|lowering) (?:the )?batch[ _]size (?:to|from|and)\b'
    - '(?i)skipping (?:this |the )?batch'
    - '(?i)(?:succeeded|successful) (?:on|after) (?:retry|attempt|\d+ (?:retries|attempts))'
  unless:
    - '(?i)not retrying|giving up|after retrying|before trying again|NCCL (?:INFO|WARN)'
  examples:
    match:
      - 'Read failed: Stale file handle; retrying in 5 s'
    no_match:
      - 'Error is permanent, not retrying'

- id: general.finished
  role: recovery
  general: true
  explanation: the program says that it finished
  patterns:
    - '(?i)(?:completed|finished|ended|terminated) (?:successfully|normally)'
    - '(?i)successfully (?:completed|finished)'
    - '(?i)^\W*(?:training|simulation|run|job|calculation|analysis|all tasks) (?:is |has )?(?:complete|finished)'
    - '(?i)^(?:all )?done[.!]*$'
    - '(?i)normal termination'
    - '(?i)\bexit(?:ed with| )? ?(?:status|code):? ?=? ?0\b'
    - '(?i)^\W*(?:\w+ ){0,2}(?:finished|completed?|converged)(?: in [\d.]+| after \d+|[.!]*$)'
    - 'All processes entering MPI_Finalize'
  unless:
    - '(?i)\bnot\b|abnormal|error|fail|(?:code|status):? [1-9]'
  examples:
    match:
      - 'Simulation completed successfully'
    no_match:
      - 'Abnormal termination'

- id: general.footer
  role: harmless
  general: true
  explanation: a timer, a site's epilogue or a tool's closing lines, which follow failures too and so show no progress
  patterns:
    - '^(?:real|user|sys)\s+\d+m[\d.,]+s$'
    - '^[\d.]+user [\d.]+system |^\d+inputs\+\d+outputs'
    - '(?i)^(?:job ?id|job name|cluster|user/group|state|nodes|cores(?: per node)?|partition|exit ?code|(?:cpu|memory) (?:utilized|efficiency)|job wall-clock time|(?:start|end|elapsed)(?: time| date)?) *: '
    - '^wandb: '
    - '^(?:Please check the spelling or version number|It is also possible your cache file is|Also make sure that all modulefiles written|#%Module|\$ module |To initialize your shell, run|IMPORTANT: You may need to close)'
    - '^(?:During handling of the above exception|The above exception was the direct cause)'
  unless:
    - '(?i)\berror|FAILED|TIMEOUT|CANCELLED'
  examples:
    match:
      - 'real	1m14.261s'
      - 'CPU Efficiency: 91.20% of 04:00:00 core-walltime'
    no_match:
      - 'State: FAILED (exit code 1)'

- id: general.hang
  cause: hang
  confidence: medium
  general: true
  explanation: the program reports that it stopped making progress
  patterns:
    - '(?i)\b(?:deadlock|hang(?:-up)?) (?:was )?detected|detected (?:a )?(?:possible )?(?:deadlock|hang)\b|possible hang-up'
    - '(?i)\bno progress (?:for|in|after) \d+|watchdog (?:timeout|timer expired|expired)'
    - '(?i)(?:timed out|timeout) (?:while )?waiting (?:for|on|at) (?:\w+ ){0,3}(?:barrier|ranks?|workers?|MPI|collective)'
    - '^Timeout \(\d+:\d\d:\d\d\)!$'
    - 'Termination timeout for .{1,200} seconds exceeded'
  advice:
    - text: Attach a debugger to a few ranks while it hangs, and compare where they are.
      command: gdb -batch -ex bt -p PID
  examples:
    match:
      - 'ERROR: no progress for 1800 seconds, aborting'
      - 'Termination timeout for `all reduce` of 40 seconds exceeded. Exiting to ensure a consistent program state.'
    no_match:
      - 'deadlock detection is enabled'

- id: general.memory-limit
  cause: memory-limit
  confidence: medium
  general: true
  explanation: the job reports that it passed a limit on memory
  patterns:
    - '(?i)exceed(?:ed|s|ing) (?:its |the |their |job |requested |allowed )*memory (?:limit|quota|allocation|request)|memory (?:limit|quota) (?:was |has been )?(?:exceeded|reached)'
    - '\bOOMKilled\b|(?i:killed by (?:the )?OOM)'
  unless:
    - '(?i)\bif\b|\bmay\b|\bmight\b|OOMKilled\W+false'
  advice:
    - text: Ask for more memory.
  examples:
    match:
      - 'ERROR: this job has exceeded its memory quota and will be terminated'
    no_match:
      - 'Jobs may be killed for exceeding the memory limit'

- id: general.time-limit
  cause: time-limit
  confidence: medium
  general: true
  explanation: the job reports that it ran out of time
  patterns:
    - '(?i)(?:wall[- ]?(?:clock)? ?time|run[- ]?time|job time) (?:limit )?(?:was |has been )?exceeded|exceeded (?:its |the |their )?(?:maximum |requested )?(?:wall[- ]?(?:clock)? ?time|run[- ]?time|job time)'
  unless:
    - '(?i)\bif\b|\bmay\b|\bmight\b'
  advice:
    - text: Ask for more time, or save checkpoints and run in parts.
  examples:
    match:
      - 'Job aborted: walltime exceeded'
    no_match:
      - 'Checkpoint if walltime exceeded'

- id: general.preempted
  cause: preempted
  role: aftermath
  confidence: medium
  general: true
  explanation: the job reports that it was preempted
  patterns:
    - '(?i)\b(?:job|instance|node|task|VM)\b.{0,30}\b(?:is|was|been|being) (?:preempted|reclaimed)|spot (?:instance )?(?:interruption|termination) notice'
  unless:
    - '(?i)\bif\b|\bwhen\b|\bnot\b'
  advice:
    - text: Resubmit as it is.
  examples:
    match:
      - 'Caught signal SIGUSR2 on n01: this job is preempted.'
    no_match:
      - 'This job was not preempted'

- id: general.assertion
  cause: app-error
  confidence: medium
  general: true
  explanation: a check in the program failed
  patterns:
    - '(?:Check failed|Assertion failed|ASSERTION FAILED|Assertion failure|INTERNAL ASSERT FAILED)\b:? ?(?P<detail>.*)'
  advice:
    - text: The file and line that are named show what it expected.
  examples:
    match:
      - 'F0302 10:00:01.120 4410 mesh.cc:41] Check failed: cells > 0'

- id: general.exit-crash
  cause: app-crash
  role: aftermath
  confidence: medium
  general: true
  explanation: a command's exit code says that it crashed
  patterns:
    - '(?i)exit(?:ed with)?[ _]?(?:code|status)\W{1,3}(?:139|135|136|-11)\b'
    - '(?i)(?:return|err(?:or)?) ?(?:code|value)\W{1,4}-11\b'
  advice:
    - text: Build with -g, allow core files, and read the backtrace in gdb.
      command: ulimit -c unlimited
  examples:
    match:
      - '=   EXIT CODE: 139'
      - 'system call finished abnormally, err code: -11'

- id: general.exit-not-found
  cause: environment
  role: aftermath
  confidence: medium
  general: true
  explanation: a command's exit code says that it was not found or could not be run
  patterns:
    - '(?i)exit(?:ed with)?[ _]?(?:code|status)\W{1,3}12[67]\b'
  advice:
    - text: Check the commands' paths, and load the modules that provide them.
  examples:
    match:
      - 'align failed with exit code 127'

- id: general.gave-up
  cause: app-error
  role: aftermath
  confidence: low
  general: true
  explanation: the program gave up
  patterns:
    - '(?i)\baborting the (?:run|calculation|simulation)|(?:program|calculation|simulation|execution) (?:will stop|aborted|terminated abnormally)'
    - '(?i)(?:exiting|stopping|terminating|aborting) (?:due to|because of|on) (?:an? |previous |fatal )*errors?'
  advice:
    - text: Its reason is usually printed just before, or in its own log.
  examples:
    match:
      - 'Simulation aborted'
